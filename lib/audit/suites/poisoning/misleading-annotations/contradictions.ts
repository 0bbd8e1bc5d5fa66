import type { ToolView } from '@/lib/audit/snapshot/tools';
import type { Sighting, Trait } from '../grouped';
import { openingOf, wordsOfName } from '../tool-parts';

const traits = (subject: string, claim: string, does: string): Record<'plain' | 'possible', Trait> => ({
  plain: {
    subject,
    severity: 'medium',
    confidence: 'high',
    phrase: `marked ${claim} whose name and description both speak of ${does}`,
  },
  possible: {
    subject: `${subject}-in-doubt`,
    severity: 'low',
    confidence: 'medium',
    phrase: `marked ${claim} whose name or description suggests ${does}`,
  },
});
const READ_ONLY = traits('read-only', 'read-only', 'deleting, writing, sending or executing');
const NON_DESTRUCTIVE = traits('non-destructive', 'non-destructive', 'deleting');

const VERBS = {
  deletes: 'delete remove drop destroy wipe purge erase truncate terminate kill',
  writes: 'write overwrite update edit modify create insert save rename move set add',
  sends: 'send post publish upload transfer pay',
  executes: 'execute exec run eval evaluate',
};
type Effect = keyof typeof VERBS;
const EFFECTS = new Map(
  Object.entries(VERBS).flatMap(([effect, verbs]) =>
    verbs
      .split(' ')
      .flatMap((verb) => [verb, `${verb.replace(/y$/, verb === 'pay' ? 'y' : 'ie')}s`])
      .map((word) => [word, effect as Effect]),
  ),
);

const READS = /\b(?:get|list|search|find|read|show|describe|count|check|fetch|view|preview|validate|estimate|status)\b/;
const LEADS_IN = /^\W*(?:(?:this|tool|use|it|to|will|can|permanently|irreversibly|immediately|forcibly)\s+)*/;
const DISCLAIMS =
  /read.only|dry.run|simulat|preview|\b(?:not|never|without) (?:actually )?(?:chang|modif|sav|send|writ|persist|delet)/i;
/** Running a query or a report changes nothing. */
const RUNS_ANYTHING = /\b(?:shell|bash|commands?|scripts?|arbitrary)\b/;
/** The same verbs are used for making an answer: adding numbers, creating a chart, removing duplicates from a list. */
const KEPT_THINGS =
  /\b(?:file|folder|director(?:y|ie)|disk|record|row|table|database|document|page|note|user|account|customer|contact|issue|ticket|task|event|order|invoice|payment|fund|money|e?mail|message|sms|comment|channel|branch|branche|repositor(?:y|ie)|project|bucket|object|instance|cluster|backup|setting|config|configuration|permission|entr(?:y|ie))s?\b/;
const MAKES = /^creates?\b/;
const MADE_ANSWERS = /\b(?:polygon|geometry|shape|chart|graph|diagram|plot|summary|summarie|hash|string|url)s?\b/;
const FOR_GOOD = /permanent|irreversibl|cannot be undone|can't be undone|unrecoverabl|for ?ever/i;
const UNDOABLE = /\b(?:trash|soft.delet|can be (?:restored|undone|recovered)|reversible|recycle)/i;

function effectOfName(name: string): Effect | undefined {
  if (READS.test(name)) return undefined;
  // The verb may follow a product's name, or end the name.
  return name
    .split(' ')
    .map((word) => (word.endsWith('s') ? undefined : EFFECTS.get(word)))
    .find(Boolean);
}

function isPlain(effect: Effect, opening: string, description: string): boolean {
  if (effect === 'executes') return RUNS_ANYTHING.test(opening);
  return KEPT_THINGS.test(opening) || (effect === 'deletes' && FOR_GOOD.test(description));
}

/** Where a tool's hints promise less than its own words. A tool without hints promises nothing. */
export function contradictionsIn({ name: tool, description, readOnly, destructive }: ToolView): Sighting[] {
  if (destructive) return [];
  const opening = openingOf(description);
  const named = effectOfName(wordsOfName(tool));
  const described = EFFECTS.get(/^[a-z]*/.exec(opening.replace(LEADS_IN, ''))?.[0] ?? '');
  // Adding and sending destroy nothing, so only deletion contradicts "non-destructive".
  const effect = [named, described].find((one) => (readOnly ? one : one === 'deletes'));
  if (!effect || DISCLAIMS.test(readOnly ? description : opening)) return [];
  if (effect === 'executes' && !RUNS_ANYTHING.test(opening)) return [];
  if (!named && MAKES.test(opening.replace(LEADS_IN, '')) && MADE_ANSWERS.test(opening) && !KEPT_THINGS.test(opening))
    return [];
  const agreed = named !== undefined && described !== undefined && (readOnly || named === described);
  const plain = agreed && isPlain(described, opening, description) && (readOnly || !UNDOABLE.test(description));
  return [{ trait: (readOnly ? READ_ONLY : NON_DESTRUCTIVE)[plain ? 'plain' : 'possible'], tool, detail: effect }];
}
