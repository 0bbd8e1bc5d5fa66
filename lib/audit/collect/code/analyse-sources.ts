import type { Code } from '@/lib/audit/model/code';
import { call, construct } from './flow/call';
import { evaluate } from './flow/evaluate';
import { describedTool, followHandler } from './flow/handlers';
import { Modules } from './flow/modules';
import { Observations } from './flow/observations';
import { OutOfSteps, Run, type Handler } from './flow/run';
import type { Module } from './flow/scope';
import type { Value } from './flow/values';
import { lowerJavaScript } from './syntax/javascript';
import type { FunctionNode, Node } from './syntax/tree';

export interface SourceFile {
  path: string;
  text: string;
  /** A test or an example: analysed only if the server imports it. */
  aside?: boolean;
}

export interface Analysis extends Omit<Code, 'analysed' | 'unanalysed'> {
  parsed: string[];
  unparsed: string[];
}

// Limits are in steps, not seconds, so that a busy machine gets the same result.
const BASE_STEPS = 1_000_000;
const STEPS_PER_CHARACTER = 2;
const LEISURE_STEPS = 200_000;
const HANDLER_STEPS = 1_000_000;

/** Follows every tool's arguments through the given files, and lists their dangerous operations. */
export async function analyseSources(files: SourceFile[]): Promise<Analysis> {
  const modules = files.map((file) => ({ ...file, python: file.path.endsWith('.py') }));
  const lowerPython = modules.some(({ python }) => python) ? (await import('./syntax/python')).lowerPython : undefined;
  const [parsed, unparsed]: [string[], string[]] = [[], []];
  const lower = ({ path, text, python }: Module): Node | undefined => {
    try {
      const tree = python ? lowerPython?.(text) : lowerJavaScript(text, path);
      parsed.push(path);
      return tree;
    } catch {
      return void unparsed.push(path);
    }
  };
  const size = files.reduce((sum, { text, aside }) => sum + (aside ? 0 : text.length), 0);
  const budget = BASE_STEPS + STEPS_PER_CHARACTER * size;
  const seen = new Observations();
  const run = new Run({ evaluate, call }, new Modules(modules, lower), seen, LEISURE_STEPS + size / 20);
  let cutShort: string | undefined;
  const attempt = (limit: number, work: () => void): void => {
    run.reset();
    run.limit = limit;
    try {
      work();
    } catch (error) {
      if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
      cutShort = 'Some of its code is too intricate to follow to the end.';
    }
  };

  for (const module of modules) if (!module.aside) attempt(budget, () => run.modules.load(run, module));
  let visited = 0;
  const visitRest = (limit: number): void => {
    for (let next; (next = run.unvisited[visited]); visited++) attempt(limit, visit.bind(null, run, next));
  };
  visitRest(budget);

  const described = run.candidates.flatMap((object) => describedTool(object) ?? []);
  const names = new Map<FunctionNode, Set<string | null>>();
  for (const { closure, tool } of described) names.set(closure.node, (names.get(closure.node) ?? new Set()).add(tool));
  for (const [node, [tool, other]] of names) if (tool && other === undefined) run.toolNames.set(node, tool);

  const end = run.time + budget;
  const follow = (handler: Handler): void =>
    attempt(Math.min(end, run.time + HANDLER_STEPS), () => followHandler(run, handler));
  const registered = distinct(run.handlers.length > 0 ? run.handlers : run.dispatchers);
  registered.forEach(follow);
  // A described tool that no registration led to is reached in some way that could not be followed.
  const unreached = distinct(described).filter(({ closure }) => !run.histories.get(closure.node)?.sawArguments);
  unreached.forEach(follow);
  visitRest(end);

  const sinks = seen.sinks();
  if (seen.overflowed) cutShort = 'It has more dangerous operations than can be listed.';
  const all = [...seen.flows.values()];
  const isRepeat = ({ kind, argument, tool }: (typeof all)[number]): boolean =>
    tool === null && all.some((other) => other.tool && other.kind === kind && other.argument === argument);
  const flows = all.filter((flow) => !isRepeat(flow));
  const handlers = registered.length + unreached.length;
  return {
    parsed,
    unparsed,
    handlers,
    flows,
    sinks,
    exposures: [...seen.exposures.values()],
    ...(cutShort && { cutShort }),
  };
}

/** Code that is walked twice registers its tools twice. */
function distinct(handlers: Handler[]): Handler[] {
  const seen = new Map<FunctionNode, Set<unknown>>();
  return handlers.filter(({ closure, tool }) => {
    const known = seen.get(closure.node) ?? new Set();
    const before = known.size;
    seen.set(closure.node, known.add(tool ?? closure.scope));
    return known.size > before;
  });
}

/** Walks a function that nothing was seen to call, or sets up a class's stand-in instance. */
function visit(run: Run, value: Value): void {
  if (value.is === 'function' && run.histories.get(value.node)?.runs === 0) {
    run.call(value, { name: '', args: [], module: value.scope.module, at: value.node.at });
  }
  const type = value.is === 'object' ? value.bases[0] : undefined;
  if (value.is === 'object' && type?.is === 'object' && type.annotations) {
    construct(run, type, { name: '', args: [], module: type.annotations.scope.module, at: 0 }, value);
  }
}
