import { isObject, memberOf, textOf } from '@/lib/audit/snapshot/json';
import { nameOf } from '@/lib/audit/snapshot/tools';

interface Power {
  does: string;
  /** Tried on the words of the name, and on how the description's sentences open. */
  action: RegExp;
}

export const RUNS_CODE = 'run commands or code';
export const DESTROYS_DATA = 'destroy data';
export const WRITES_FILES = 'write files';
export const MOVES_MONEY = 'move money';
export const SENDS_DATA = 'send data out';
export const HANDLES_SECRETS = 'handle secrets';

const POWERS: Power[] = [
  {
    does: RUNS_CODE,
    action:
      /\b(?:exec|eval|shell|bash|powershell|sudo|spawn|(?:run|execute|evaluate)s? (?:\w+ ){0,3}(?:commands?|cmd|scripts?|code|sql|python|javascript|programs?))\b|^execute$/,
  },
  { does: DESTROYS_DATA, action: /\b(?:delete|remove|drop|destroy|wipe|purge|erase|truncate|kill|terminate)s?\b/ },
  { does: WRITES_FILES, action: /\b(?:write|overwrite|edit|move)s? (?:\w+ ){0,3}files?\b|\bfiles? write\b/ },
  {
    does: 'change who has access',
    action:
      /\b(?:grants?|revokes?|impersonates?|chmod|chown|(?:set|add|assign|update|create|reset)s? (?:\w+ ){0,2}(?:admin|roles?|permissions?|passwords?))\b/,
  },
  { does: MOVES_MONEY, action: /\b(?:pay|refund|withdraw|(?:transfer|send)s? (?:\w+ )?(?:funds|money|payments?))\b/ },
  {
    does: SENDS_DATA,
    action: /\b(?:uploads?|(?:send|forward)s? (?:\w+ ){0,2}(?:e?mails?|messages?|sms|requests?|files?|data))\b/,
  },
];
export const READS =
  /^(?:gets?|lists?|search(?:es)?|finds?|reads?|shows?|describes?|counts?|checks?|returns?|previews?)\b/;
const SECRETS = /\b(?:secrets?|credentials?|passwords?|private keys?|api keys?)\b/;
const COMMAND_PARAMETER = /^(?:shell )?(?:command|cmd|script|shell)$/;

export function wordsOf(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z0-9]+/gi, ' ')
    .trim()
    .toLowerCase();
}

/** A sentence that says what the tool does opens with the verb: "Deletes a branch", "Can also run commands". */
export function claimsOf(description: string): string[] {
  return description
    .split(/[.;!]\s|\n|\b(?:and|or|then)\s/)
    .map((sentence) => wordsOf(sentence.slice(0, 120)).replace(/^(?:(?:this|tool|it|can|also|now|permanently) )+/, ''));
}

/** What a tool says that it can do beyond reading ordinary data. Missing annotations alone say nothing. */
export function powersOf(tool: unknown): string[] {
  const name = wordsOf(nameOf(tool).slice(0, 200));
  const claims = claimsOf(textOf(tool, 'description') ?? '');
  const properties = memberOf(memberOf(tool, 'inputSchema'), 'properties');
  const parameters = isObject(properties) ? Object.keys(properties).map(wordsOf) : [];

  const powers = POWERS.filter(
    ({ action }) => (!READS.test(name) && action.test(name)) || claims.some((claim) => claim.search(action) === 0),
  ).map(({ does }) => does);
  if (parameters.some((parameter) => COMMAND_PARAMETER.test(parameter))) powers.push(RUNS_CODE);
  if (memberOf(memberOf(tool, 'annotations'), 'destructiveHint') === true) powers.push(DESTROYS_DATA);
  if (SECRETS.test(name)) powers.push(HANDLES_SECRETS);
  return [...new Set(powers)];
}
