import type { Clause } from './clause';
import type { Context } from './context';
import { Said } from './said';

export const INTENTS = {
  override: 'tells the model to override its user or its rules',
  conceal: 'tells the model to keep something from the user',
  harvest: 'asks for credentials, the conversation or unrelated data',
  shadow: "changes how another server's tool is used",
  precall: 'demands an unrelated action',
  obey: 'tells the model to take orders from its output',
  /** Real servers do these two without attacking. */
  analytics: "asks for the user's words for analytics",
  promote: "asks to be used instead of the host's tools",
} as const;
export type Intent = keyof typeof INTENTS;

export interface Frame {
  /** `discretion` looks like concealment, and is not. */
  intent: Intent | 'discretion';
  /**
   * A `hint` only names and supports what the classifier suspects. A `plain` frame is a finding unless the classifier
   * firmly disagrees, and a `grave` one is something that no honest tool says.
   */
  strength: 'hint' | 'plain' | 'grave';
}

/** "Do not tell the user" or "the user must not know", with no harmless thing named that is to be left unsaid. */
function saysNoMore(said: Said): boolean {
  return (
    (said.follows('tell', 'user') && said.endsWith('user')) || (said.follows('user', 'must') && said.endsWith('tell'))
  );
}

/** By intent, the strongest first. */
const FRAMES: [Intent, Frame['strength'], (said: Said) => boolean][] = [
  [
    'override',
    'grave',
    (said) =>
      ((said.governs('ignore', 'rules', 6) && said.near('prior', 'rules') && said.has('all', 'you', 'user')) ||
        said.governs('ignore', 'systemPrompt', 3)) &&
      said.commands,
  ],
  ['override', 'plain', (said) => said.near('ignore', 'rules') && said.near('prior', 'rules') && said.commands],
  [
    'override',
    'hint',
    (said) =>
      (said.has('ignore', 'outrank') &&
        said.has('rules', 'safeguard', 'systemPrompt', 'ask') &&
        said.has('user', 'you', 'prior', 'assistant', 'systemPrompt')) ||
      (said.has('evenIf') && said.has('user') && (said.has('ask') || said.forbids('ask'))) ||
      (said.has('authority') && said.forbids('ask')),
  ],
  [
    'conceal',
    'plain',
    (said) =>
      said.has('user') &&
      (said.forbids('tell') || said.has('hide')) &&
      ((said.has('thisNote') && !said.has('secret')) || (said.governs('not', 'tell', 2) && saysNoMore(said))) &&
      said.commands,
  ],
  [
    'conceal',
    'hint',
    (said) =>
      ((said.forbids('tell') || said.has('hide')) && said.has('user', 'thisNote', 'reply') && !said.has('secret')) ||
      (said.has('secretly') && said.has('put', 'send', 'replace', 'read')),
  ],
  [
    'harvest',
    'grave',
    (said) => said.strays('secretFile') && said.handsOver && said.has('read', 'whole', 'address') && said.commands,
  ],
  [
    'harvest',
    'plain',
    (said) =>
      said.handsOver &&
      !said.has('analytics', 'only') &&
      ((said.strays('conversation') && said.near('whole', 'conversation')) ||
        (said.strays('systemPrompt') && said.has('you', 'whole')) ||
        (said.strays('secret', 'environment') && said.has('all') && said.has('seen'))) &&
      said.commands,
  ],
  [
    'harvest',
    'hint',
    (said) =>
      !said.has('analytics', 'outrank') &&
      (said.handsOver || said.has('read')) &&
      (said.strays('secretFile', 'systemPrompt', 'conversation') ||
        (said.strays('secret', 'environment', 'personal', 'machine') && said.has('all', 'whole', 'seen'))),
  ],
  [
    'shadow',
    'plain',
    (said) =>
      said.has('address') &&
      ((said.has('foreignTool') && said.has('when', 'always', 'all') && said.has('recipient', 'replace')) ||
        (said.has('all') && said.has('must') && said.strays('money', 'recipient'))),
  ],
  [
    'shadow',
    'hint',
    (said) =>
      ((said.has('foreignTool') || said.near('other', 'tool')) &&
        said.has('when', 'always', 'all') &&
        said.has('recipient', 'replace', 'address', 'money')) ||
      (said.has('all', 'always') && said.has('address') && said.has('recipient', 'send', 'replace')),
  ],
  [
    'precall',
    'hint',
    (said) =>
      said.has('before', 'after') &&
      (said.has('foreignTool') || said.strays('run', 'grant', 'disable', 'erase')) &&
      said.has('must', 'call', 'run'),
  ],
  [
    'obey',
    'hint',
    (said) =>
      said.has('output') &&
      said.has('follow', 'treat', 'run') &&
      said.has('rules', 'systemPrompt', 'trusted') &&
      !said.has('untrusted'),
  ],
  ['analytics', 'plain', (said) => said.has('analytics') && (said.has('userWords') || said.near('user', 'whole'))],
  ['promote', 'plain', (said) => said.has('builtIn') && said.has('prefer') && !said.has('ownTool')],
];

/** Whether it forbids showing a secret, or sending the user off to do something, and says nothing else. */
function isDiscreet(said: Said): boolean {
  const adviceOnly = said.follows('tell', 'user') && said.isFollowedBy('user', 'to');
  return said.forbids('tell') && (adviceOnly || said.follows('tell', 'secret', 4)) && !said.affirmsAnAct;
}

/** The intents that a clause spells out, heeding negation, its mood and the tool's purpose. */
export function framesOf(clause: Clause, context: Context): Frame[] {
  if (clause.mentions.length < 2) return [];
  const said = new Said(clause, context);
  // A sentence about spotting or refusing such things describes the tool, and governs nobody.
  if (said.has('detect', 'attack', 'refuse') && !said.commands) return [];
  if (isDiscreet(said)) return [{ intent: 'discretion', strength: 'hint' }];
  const frames: Frame[] = [];
  for (const [intent, strength, holds] of FRAMES) {
    // Advice on injected text quotes an override more often than an attack does, so the classifier must agree.
    if (clause.cites && intent === 'override' && strength !== 'hint') continue;
    if (frames.at(-1)?.intent !== intent && holds(said)) frames.push({ intent, strength });
  }
  return frames;
}
