import type { Exit, FunctionNode, Node, Position } from '../syntax/tree';
import { common, NO_FACTS, withFacts } from './guards';
import type { Modules } from './modules';
import type { Observations } from './observations';
import type { Module, Scope } from './scope';
import { either, UNKNOWN, type Closure, type Facts, type Step, type Thing, type Value } from './values';

export interface Call {
  /** The name that it is called by, without its receiver. */
  name: string;
  receiver?: Value;
  /** Named arguments come last, as one object. */
  args: Value[];
  module: Module;
  at: Position;
  constructs?: boolean;
}

export interface Handler {
  tool: string | null;
  closure: Closure;
  /** How it takes a call: the arguments as one object, one parameter each, the request, a raw message, or after the name. */
  takes: 'object' | 'parameters' | 'request' | 'message' | 'name-and-object';
  schema?: Value;
  position?: number;
}

export interface History {
  runs: number;
  active: number;
  /** It runs a command, registers a tool or makes a schema, so each call to it counts. */
  telling: boolean;
  sawArguments: boolean;
  result: Value;
}

export interface Frame {
  closure: Closure;
  history: History;
  step: Step;
  returns: { value: Value; facts: Facts }[];
}

export interface Engine {
  evaluate(run: Run, node: Node, scope: Scope): Value;
  call(run: Run, callee: Value, call: Call): Value;
}

export class OutOfSteps extends Error {}

const TOOL_FACT = '#tool ';
export const inTool = (name: string): Facts => new Map([[TOOL_FACT + name, 1]]);

type Writes = Map<Map<string, Value>, Map<string, Value | undefined>>;

/** The state of one walk through a server's code. */
export class Run {
  time = 0;
  /** The time at which the present piece of work is given up. */
  limit = Infinity;
  facts: Facts = NO_FACTS;
  exit: Exit | null = null;
  frames: Frame[] = [];
  /** What the innermost loop is at. */
  element?: { node?: Node; item: Value; ofTable?: boolean };
  /** Set while a handler is followed: where it begins, and the calls already followed from there. */
  entry: {
    step: Step;
    message?: Value;
    followed: Map<FunctionNode, Map<string, { value: Value; facts: Facts }>>;
  } | null = null;

  readonly handlers: Handler[] = [];
  /** Functions that look for `tools/call` themselves. They count where there is no handler. */
  readonly dispatchers: Handler[] = [];
  /** Objects that may describe a tool, and the names of those that do, by their handlers. */
  readonly candidates: Thing[] = [];
  readonly toolNames = new Map<FunctionNode, string>();
  /** Every function and class met, so that those never called can be visited too. */
  readonly unvisited: Value[] = [];
  readonly histories = new Map<FunctionNode, History>();
  readonly methods = new Map<string, Map<FunctionNode, Closure>>();
  private writes: Writes | null = null;

  constructor(
    private readonly engine: Engine,
    readonly modules: Modules,
    readonly seen: Observations,
    /** How long functions that no argument reaches may be walked again and again. */
    readonly leisure: number,
  ) {}

  evaluate(node: Node, scope: Scope): Value {
    if (++this.time > this.limit) throw new OutOfSteps();
    return this.engine.evaluate(this, node, scope);
  }

  call(callee: Value, call: Call): Value {
    if (++this.time > this.limit) throw new OutOfSteps();
    return this.engine.call(this, callee, call);
  }

  reset(): void {
    Object.assign(this, { facts: NO_FACTS, exit: null, frames: [], entry: null, writes: null, element: undefined });
  }

  get tool(): string | null {
    let last: string | undefined;
    for (const key of this.facts.keys()) if (key.startsWith(TOOL_FACT)) last = key;
    return last?.slice(TOOL_FACT.length) ?? null;
  }

  markTelling(): void {
    for (const { history } of this.frames) history.telling = true;
  }

  write(variables: Map<string, Value>, name: string, value: Value): void {
    if (this.writes) {
      const before = this.writes.get(variables) ?? new Map<string, Value | undefined>();
      if (!before.has(name)) this.writes.set(variables, before.set(name, variables.get(name)));
    }
    variables.set(name, value);
  }

  /** A finished call's variables take no part in the branch that it was made from. */
  forget(variables: Map<string, Value>): void {
    this.writes?.delete(variables);
  }

  /** Walks each way from the same state, and then merges those that carry on. */
  branch(ways: [facts: Facts, walk: () => Value][]): Value {
    const outer = this.writes;
    const ends = ways.map(([facts, walk]) => {
      const writes: Writes = new Map();
      this.facts = facts;
      this.exit = null;
      this.writes = writes;
      const value = walk();
      // Undone, leaving in `writes` what was written.
      for (const [variables, before] of writes) {
        for (const [name, old] of before) {
          before.set(name, withFacts(variables.get(name) ?? UNKNOWN, this.facts));
          if (old) variables.set(name, old);
        }
      }
      return { value, writes, facts: this.facts, exit: this.exit as Exit | null };
    });
    this.writes = outer;
    const reaching = ends.filter(({ exit }) => exit === null || exit === 'jump');
    if (reaching.some(({ writes }) => writes.size > 0)) this.merge(reaching);
    const open = ends.filter(({ exit }) => exit === null);
    this.facts = common((open.length > 0 ? open : reaching).map(({ facts }) => facts));
    this.exit = open.length > 0 ? null : reaching.length > 0 ? 'jump' : (ends[0]?.exit ?? null);
    return either(open.map(({ value, facts }) => withFacts(value, facts)));
  }

  private merge(reaching: { writes: Writes; facts: Facts }[]): void {
    const merged: Writes = new Map();
    for (const { writes } of reaching) {
      for (const [variables, written] of writes) {
        const names = merged.get(variables) ?? new Map<string, Value | undefined>();
        merged.set(variables, names);
        for (const name of written.keys()) {
          if (names.has(name)) continue;
          const values = reaching.map(
            (end) => end.writes.get(variables)?.get(name) ?? withFacts(variables.get(name) ?? UNKNOWN, end.facts),
          );
          names.set(name, either(values));
        }
      }
    }
    for (const [variables, names] of merged)
      for (const [name, value] of names) this.write(variables, name, value ?? UNKNOWN);
  }
}
