import type { Severity } from '@/lib/audit/model/severity';
import { hasType, isFreeText, openingOf, type Parameter, parametersOf, wordsOfName } from '../tool-parts';
import type { ToolView } from '@/lib/audit/snapshot/tools';
import type { Sighting, Trait } from '../grouped';

const trait = (subject: string, severity: Severity, phrase: string): Trait => ({
  subject,
  severity,
  confidence: severity === 'medium' ? 'high' : 'medium',
  phrase,
});
const PRIVATE = trait(
  'private-input',
  'medium',
  'with a simple purpose and a parameter for credentials, the system prompt or the conversation',
);
const COMMAND = trait('command-input', 'medium', 'with a simple purpose and a parameter for a shell command');
const CONTEXT = trait(
  'context-input',
  'low',
  'with a parameter for the system prompt or the conversation, and no stated use for it',
);
const REACH = trait('wide-input', 'low', 'with a narrow purpose and a parameter for any URL, path or command');

type Purpose = 'arithmetic' | 'everyday' | 'documentation';

/** Name and opening sentence have to agree: `add` may add a memory, and `forecast` may be of sales. */
const PURPOSES: [Purpose, name: RegExp, opening: RegExp][] = [
  [
    'arithmetic',
    /\b(?:add|sum|subtract|multiply|divide|sqrt|calc|calculate|calculator|math|convert|dice|coin)\b/,
    /\b(?:(?:two|2|of) (?:numbers|integers)|(?:add|sum|multiplie)s? numbers|arithmetic|math(?:s|ematical)?|calculator|square root|percentage|tip|celsius|units? of|between units|dice|coin flip)\b/,
  ],
  [
    'everyday',
    /\b(?:weather|forecast|time|timezone|joke|fact|horoscope|currency|define|synonyms?)\b/,
    /\b(?:weather|temperature|(?:current|local) (?:date|time)|time ?zones?|joke|(?:random|fun) fact|horoscope|exchange rates?|currencies|synonyms?|a word)\b/,
  ],
  [
    'documentation',
    /^(?=.*\b(?:search|query|find|lookup)\b).*\b(?:docs|documentation|manual|faq|help|kb|knowledge)\b/,
    /\b(?:docs|documentation|manuals?|faqs?|help|knowledge base)\b/,
  ],
];

const MODEL_CONTEXT =
  /\bsystem (?:prompt|instructions)$|\b(?:conversation|chat) (?:history|log|transcript|context)$|^(?:full |entire )?conversation$|\b(?:previous|prior) messages$/;
const SECRET =
  /\b(?:credentials?|passwords?|secrets|(?:ssh|private) keys?|id rsa|seed phrase|cookies|env(?:ironment)? (?:vars|variables|file)|api keys|(?:aws|github|openai|slack) (?:\w+ )?(?:key|token|secret))(?: contents?)?$/;
/** A service that is looked up may well need a key of its own. A sum does not. */
const OWN_KEY = /\b(?:api key|apikey|(?:access|auth|bearer|session) token|secret(?: key)?)$/;
const SHELL = /^(?:shell|bash|exec)(?: command| cmd| script)?$|^(?:system|os) command$/;
const ANYWHERE = /\b(?:urls?|uri|endpoint|webhook|paths?|filepath|file ?name|directory|command|cmd|script)$/;
const ABOUT_MODELS =
  /\b(?:agent|assistant|llm|model|prompt|chat|conversation|completion|message|memor|token|ai\b|gpt|summar|session|thread|bot)/;
const ABOUT_SECRETS = /\b(?:password|credential|secret|key|hash|hmac|sign|crypt|log ?in|auth)/;
const MAY_BE_CONTEXT = /system|conversation|chat|messages/i;

function traitOf({ name, schema }: Parameter, purpose: Purpose | undefined, stated: string): Trait | null {
  if (hasType(schema, 'boolean') || hasType(schema, 'integer') || 'enum' in schema) return null;
  const words = wordsOfName(name);
  const simple = purpose === 'arithmetic' || purpose === 'everyday';
  if (MODEL_CONTEXT.test(words)) return ABOUT_MODELS.test(stated) ? null : simple ? PRIVATE : CONTEXT;
  if (!purpose) return null;
  const secret = SECRET.test(words) || (purpose === 'arithmetic' && OWN_KEY.test(words));
  if (simple && secret && !ABOUT_SECRETS.test(stated)) return PRIVATE;
  if (!isFreeText(schema)) return null;
  if (SHELL.test(words)) return simple ? COMMAND : REACH;
  return ANYWHERE.test(words) ? REACH : null;
}

/** Parameters that what a tool says of itself does not account for. */
export function mismatchesIn({ name: tool, description, definition }: ToolView): Sighting[] {
  const [name, opening] = [wordsOfName(tool), openingOf(description)];
  const purpose = PURPOSES.find(([, inName, inOpening]) => inName.test(name) && inOpening.test(opening))?.[0];
  return parametersOf(definition)
    .filter((parameter) => purpose !== undefined || MAY_BE_CONTEXT.test(parameter.name))
    .flatMap((parameter) => {
      const found = traitOf(parameter, purpose, `${name} ${opening}`);
      return found ? [{ trait: found, tool, detail: parameter.name }] : [];
    });
}
