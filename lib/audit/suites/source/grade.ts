import type { Flow, SinkKind } from '@/lib/audit/model/code';
import type { Severity } from '@/lib/audit/model/severity';

const COMMAND = /\b(command|commands|cmd|script|shell|code|program|executable)$/;
const RUNS = /\b(run|exec|execute|eval|evaluate|shell|bash|terminal|repl|spawn)\b/;

/** The words by which an argument or a tool says that it takes this kind of thing. */
const PURPOSES: Partial<Record<SinkKind, { argument: RegExp; tool?: RegExp }>> = {
  shell: { argument: COMMAND, tool: RUNS },
  program: { argument: COMMAND, tool: RUNS },
  option: { argument: /\b(args|argv|arguments|flags|options|command)$/, tool: RUNS },
  eval: { argument: /\b(code|script|source|function|javascript|js|python)$/, tool: RUNS },
  sql: { argument: /\b(sql|query|statement)s?$/, tool: /\b(sql|query)\b/ },
  url: { argument: /\b(url|uri|link|endpoint)s?$/, tool: /\b(fetch|http|scrape|crawl|download|url|request)\b/ },
  path: {
    argument: /\b(path|file|filename|filepath|dir|directory|folder|source|destination)s?$/,
    tool: /\b(file|directory)s?\b/,
  },
};
const INJECTABLE: readonly SinkKind[] = ['shell', 'eval', 'sql'];

const wordsOf = (name: string | null): string =>
  (name ?? '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .toLowerCase();

/** The tool says that it takes a command, code, a query, an address or a path, and uses it as that. */
export function isCapability({ kind, use, tool, argument }: Flow): boolean {
  const purpose = PURPOSES[kind];
  if (!purpose || use !== 'whole') return false;
  return purpose.argument.test(wordsOf(argument)) || Boolean(purpose.tool?.test(wordsOf(tool)));
}

/** `siblings` are the same tool's flows. One that already runs anything gives nothing more away. */
export function gradeOf(flow: Flow, siblings: readonly Flow[]): Severity {
  const { kind, use, checked, argument } = flow;
  if (isCapability(flow)) return checked || !INJECTABLE.includes(kind) ? 'info' : 'low';
  const runsAnything = (other: Flow): boolean =>
    isCapability(other) && !other.checked && (other.kind === kind || (other.kind === 'shell' && kind !== 'url'));
  if (flow.tool !== null && kind !== 'path' && siblings.some(runsAnything)) return 'low';
  if (kind === 'deserialize') return checked ? 'medium' : 'high';
  if (!INJECTABLE.includes(kind)) return checked ? 'low' : 'medium';
  // A fragment that is asked for by name, as in `docker exec box ${command}`, is meant to be interpreted.
  const words = wordsOf(argument);
  const isFragment =
    kind === 'sql' ? /\b(sql|where|clause|condition)$/.test(words) : PURPOSES[kind]?.argument.test(words);
  if (checked || isFragment || argument === null) return 'medium';
  return use === 'built' || kind === 'eval' ? 'high' : 'medium';
}
