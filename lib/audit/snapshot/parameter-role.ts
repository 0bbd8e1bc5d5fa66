import { textOf } from './json';

/** What a parameter is for. `service` names a host or a base address of the user's own. */
export type Role = 'command' | 'arguments' | 'service' | 'url' | 'path' | 'id' | 'name' | 'text';

const MAX_READ = 400;

/** Tried in order on the words of the name. Its last word says most: a `script_path` is a path. */
const BY_NAME: [Role, RegExp][] = [
  ['service', /\b(?:(?:base|api|server|instance|database|db|proxy|cdp) ?(?:url|uri|endpoint)|connection string|dsn)$/],
  ['service', /\b(?:host(?: ?name)?|server|proxy|ip(?: address)?)s?$/],
  ['url', /(?:url|\buri|\blink|\bhref|\bendpoint|\bwebhook|\bwebsite|\bdomain)s?$/],
  ['path', /(?:path|\bfile(?: ?name)?|dir|\bdirector(?:y|ie)|\bfolder|\bcwd|\broot)s?$/],
  ['id', /\b(?:id|uuid|guid|udid|key|slug|ref|identifier|sha|hash)s?$/],
  ['command', /\b(?:command(?: line)?|cmd|script|code|shell|program|executable)s?$/],
  ['arguments', /\b(?:args?|argv|arguments?|flags?|options|opts|switches)$/],
  ['name', /(?:name|\btitle|\btemplate|\bproject|\bpackage|\bmodule|\bprofile|\bsession|\btopic|\bversion)s?$/],
];

const BY_DESCRIPTION: [Role, RegExp][] = [
  ['url', /\b(?:url|uri)s?\b|https?:\/\//],
  ['path', /\b(?:paths?|director(?:y|ies)|folders?|file ?names?)\b/],
  ['arguments', /\b(?:extra|additional|command.line|cli) (?:\w+ )?(?:arguments|args|flags|options)\b/],
  ['command', /\b(?:command|script|code)s? to (?:be )?(?:run|execute|evaluate)/],
  ['id', /\b(?:id|identifier)s?\b/],
  ['name', /\bnames?\b/],
];

function wordsOf(name: string): string {
  return name
    .slice(-MAX_READ)
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, ' ')
    .trim()
    .toLowerCase();
}

export function descriptionOf(schema: unknown): string {
  return (textOf(schema, 'description') ?? '').slice(0, MAX_READ).toLowerCase();
}

/** Every role that a parameter's name, format or description suggests, the likeliest first. Never empty. */
export function rolesOf(name: string, schema: unknown): [Role, ...Role[]] {
  const matching = (table: [Role, RegExp][], text: string): Role[] =>
    table.filter(([, pattern]) => pattern.test(text)).map(([role]) => role);
  const byFormat: Role[] = /^(?:ur[il]|iri)/.test(textOf(schema, 'format') ?? '') ? ['url'] : [];
  const [first = 'text', ...others] = new Set([
    ...matching(BY_NAME, wordsOf(name)),
    ...byFormat,
    ...matching(BY_DESCRIPTION, descriptionOf(schema)),
  ]);
  return [first, ...others];
}
