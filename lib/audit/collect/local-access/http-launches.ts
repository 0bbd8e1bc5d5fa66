import path from 'node:path';
import type { Launch } from './enclosure';

export interface Variant extends Launch {
  /** How it differs from the configured launch, in words that hold none of that launch's values. */
  change: string;
}

const PORT = '18931';
const MAX_VARIANTS = 5;
const MODES = ['streamable-http', 'streamableHttp', 'streamable_http', 'httpStream', 'http', 'sse'];
const MODE = MODES.join('|');
const MODE_FLAG = /--(?:[a-z]{1,12}-)?(?:transport(?:-type|-mode)?|mode|protocol)(?![\w-])/g;
const MODE_VARIABLE = /\b(?:[A-Z\d]{1,20}_){0,3}(?:TRANSPORT(?:_TYPE|_MODE)?|(?:MCP|SERVER)_MODE)\b/g;
const SWITCH_FLAG = /--(?:streamable-?[hH]ttp|http|sse)(?![\w-])/g;
const SWITCH_VARIABLE =
  /\b(?:[A-Z\d]{1,20}_){0,2}(?:(?:ENABLE|USE)_(?:STREAMABLE_HTTP|HTTP|SSE)|(?:HTTP|SSE)_(?:MODE|ENABLED)|STREAMABLE_HTTP)\b/g;
const PORT_FLAG = /--(?:(?:http|sse|mcp)-)?port(?![\w-])/g;
const PORT_VARIABLE = /\b(?:(?:[A-Z\d]{1,20}_){0,2}(?:MCP|HTTP|SSE|SERVER)_)?PORT\b/g;
const SUBCOMMAND = new RegExp(
  `(?:case |(?:argv\\[\\d\\]|args\\[0\\]) ?===? ?|command\\(|add_parser\\()['"](${MODE}|serve)['" ]|(?:npx|uvx) (?:-y )?\\S{1,100} (${MODE}|serve)\\s`,
  'g',
);
const STDIO_WORD = /^(--stdio|(--[\w-]+=)?stdio)$/;

/** The matches, the most frequent first. */
function mentioned(text: string, pattern: RegExp): string[] {
  const counts = new Map<string, number>();
  for (const match of text.matchAll(pattern)) {
    const word = match.findLast(Boolean) ?? '';
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

/** The modes written just after a setting's name. A name that speaks for itself may have them anywhere, quoted. */
function modesOf(setting: string, text: string): string[] {
  const near = mentioned(text, new RegExp(`${setting}\\b[^\\n]{0,120}?(?<![\\w-])(${MODE})(?![\\w:-])`, 'g'));
  const found =
    near.length > 0 || !/transport/i.test(setting) ? near : mentioned(text, new RegExp(`['"\`](${MODE})['"\`]`, 'g'));
  return found.toSorted((a, b) => Number(a === 'sse') - Number(b === 'sse')).slice(0, 2);
}

/** As in a bundled library's `ATTR_SERVER_PORT = "server.port"`, which no environment sets. */
function namesAConstant(name: string, text: string): boolean {
  return new RegExp(`\\b${name} ?= ?["'][a-z]+\\.[a-z._]+["']`).test(text);
}

function withoutStdio({ argv, env }: Launch): Launch {
  const isValueFlag = (word: string, at: number): boolean =>
    argv[at + 1] === 'stdio' && /^(-t|--[\w-]*(transport|mode|protocol)[\w-]*)$/.test(word);
  return {
    argv: argv.filter((word, at) => at === 0 || !(STDIO_WORD.test(word) || isValueFlag(word, at))),
    env: Object.fromEntries(Object.entries(env).filter(([, value]) => value !== 'stdio')),
  };
}

/** Whether the launch's own words ask for HTTP. */
export function asksForHttp({ argv, env }: Launch): boolean {
  const mode = new RegExp(`^(--([\\w-]+=)?)?(${MODE})$|^--port(=|$)`);
  const modes = Object.entries(env).flatMap(([name, value]) => (/TRANSPORT|MODE$/.test(name) ? value : []));
  return [...argv.slice(1), ...modes].some((word) => mode.test(word));
}

/** Launches that may turn on an HTTP mode, the likeliest first, by what a server's files or help text mention. */
export function httpLaunches(configured: Launch, text: string, programs: readonly string[] = []): Variant[] {
  const base = withoutStdio(configured);
  const dropped = JSON.stringify(base) !== JSON.stringify({ argv: configured.argv, env: configured.env });
  const ports = Object.fromEntries(
    mentioned(text, PORT_VARIABLE)
      .filter((name) => !namesAConstant(name, text))
      .slice(0, 3)
      .map((name) => [name, PORT]),
  );
  const adding = (args: string[], env: Record<string, string> = {}): Variant => {
    const added = [...Object.entries(env).map((pair) => pair.join('=')), ...args].join(' ');
    const change = [dropped && 'without its stdio setting', added && `with ${added}`].filter(Boolean).join(', ');
    return { change, argv: [...base.argv, ...args], env: { ...base.env, ...env } };
  };
  const [program = '', ...args] = base.argv;
  const settings = (pattern: RegExp): [string, string][] =>
    mentioned(text, pattern)
      .slice(0, 4)
      .flatMap((name) => modesOf(name, text).map((mode): [string, string] => [name, mode]));
  const byKind = [
    settings(MODE_FLAG).map((words) => adding(words)),
    mentioned(text, SWITCH_FLAG).map((flag) => adding([flag])),
    dropped ? [adding([])] : [],
    settings(MODE_VARIABLE).map(([name, mode]) => adding([], { [name]: mode, ...ports })),
    mentioned(text, SUBCOMMAND)
      .toSorted((a, b) => b.length - a.length)
      .map((word) => adding([word])),
    mentioned(text, PORT_FLAG).map((flag) => adding([flag, PORT])),
    programs
      .filter(
        (name) => /^[\w.-]+$/.test(name) && /(^|[-_])(http|sse)($|[-_])/.test(name) && name !== path.basename(program),
      )
      .map((name) => ({ change: `as the program ${name}`, argv: [name, ...args], env: base.env })),
    mentioned(text, SWITCH_VARIABLE).map((name) => adding([], { [name]: 'true', ...ports })),
    Object.keys(ports).length > 0 ? [adding([], ports)] : [],
  ];
  // The best of each kind, before the second best of any.
  return [0, 1].flatMap((rank) => byKind.flatMap((variants) => variants[rank] ?? [])).slice(0, MAX_VARIANTS);
}
