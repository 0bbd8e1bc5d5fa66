import type { FunctionNode, Literal, Parameter, Position } from '../syntax/tree';
import type { Module, Scope } from './scope';

// What the analysis knows of a value that the server would have at run time.

/** A bit for each kind of sink that a value is safe for, and one for each that it was at least checked for. */
export type Protection = number;
/** What the code has established so far, by argument. */
export type Facts = ReadonlyMap<string, Protection>;

export interface Step {
  module: Module;
  at: Position;
  note: string;
  /** When it happened, to order a path by. */
  time: number;
}

/** A tool's argument, or something made from it. */
export interface Taint {
  is: 'taint';
  /** Such as `options.branch`. Empty for the arguments as a whole. */
  argument: string;
  protection: Protection;
  /** The first is the handler that received it. */
  steps: Step[];
  schema?: Schema;
}

export interface Schema {
  is: 'schema';
  protection: Protection;
  fields?: Map<string, Value>;
  only?: Literal;
}

export interface Thing {
  is: 'object';
  members: Map<string, Value>;
  /** Where else to look: its class, a spread argument, a module that it re-exports. */
  bases: Value[];
  role?: 'class' | 'named-arguments' | 'module';
  annotations?: { fields: Parameter[]; scope: Scope };
  module?: Module;
}

export interface Closure {
  is: 'function';
  node: FunctionNode;
  scope: Scope;
  self?: Value;
  bound?: Value[];
  /** Set on the body of a bundled module, which runs once. */
  wrapped?: { module?: Thing };
}

/** Fixed text, an argument, or `null` for something else. */
export type Piece = string | Taint | null;

export type Value =
  | { is: 'unknown' }
  | { is: 'literal'; value: Literal }
  | { is: 'regex'; source: string; flags: string }
  | { is: 'text'; pieces: Piece[] }
  | { is: 'list'; items: Value[] }
  | { is: 'either'; options: Value[] }
  /** Something from outside the package, by how it was reached: `httpx.Client().get`. */
  | { is: 'outside'; name: string }
  /** A condition, with what holds when it is true and when it is false. */
  | { is: 'test'; yes: Facts; no: Facts }
  | { is: 'type-of'; of: Value }
  /** The name of the tool being called, and what is looked up by it. */
  | { is: 'tool-name'; prefix?: string }
  | { is: 'by-tool'; entries: [string | null, Value][] }
  | Taint
  | Schema
  | Thing
  | Closure;

// These bounds keep the work for one operation constant.
const MAX_OPTIONS = 6;
const MAX_PIECES = 60;
const MAX_TEXT = 600;
export const MAX_ITEMS = 300;

export const UNKNOWN: Value = { is: 'unknown' };
export const constant = (value: Literal): Value => ({ is: 'literal', value });
const EMPTY = constant('');
export const outside = (name: string): Value => (name.length > 120 ? UNKNOWN : { is: 'outside', name });
export const listOf = (items: Value[]): Value => ({ is: 'list', items: items.slice(0, MAX_ITEMS) });
export const optionsOf = (value: Value): Value[] => (value.is === 'either' ? value.options : [value]);
export const objectOf = (members?: Record<string, Value>, role?: Thing['role']): Thing => ({
  is: 'object',
  members: members ? new Map(Object.entries(members)) : new Map(),
  bases: [],
  role,
});

export function stringOf(value: Value | undefined): string | undefined {
  return value?.is === 'literal' && typeof value.value === 'string' ? value.value : undefined;
}

export function patternOf(value: Value | undefined): string | undefined {
  return value?.is === 'regex' ? value.source : stringOf(value);
}

export const isTaint = (piece: Piece): piece is Taint => typeof piece === 'object' && piece !== null;

export function taintsIn(value: Value, depth = 0, found: Taint[] = []): Taint[] {
  if (value.is === 'taint') found.push(value);
  else if (value.is === 'text') {
    for (const piece of value.pieces) if (isTaint(piece)) found.push(piece);
  } else if (value.is === 'either') for (const option of value.options) taintsIn(option, depth, found);
  else if (depth < 2 && value.is === 'list')
    for (const item of value.items.slice(0, 40)) taintsIn(item, depth + 1, found);
  else if (depth < 2 && value.is === 'object' && value.members.size < 40 && value.role !== 'class') {
    for (const member of value.members.values()) taintsIn(member, depth + 1, found);
    for (const base of value.bases) taintsIn(base, depth + 1, found);
  }
  return found;
}

export const isTainted = (value: Value): boolean => taintsIn(value).length > 0;

function same(a: Value, b: Value): boolean {
  if (a.is === 'literal' && b.is === 'literal') return a.value === b.value;
  if (a.is === 'taint' && b.is === 'taint') return a.argument === b.argument && a.protection === b.protection;
  return a === b || (a.is === 'outside' && b.is === 'outside' && a.name === b.name);
}

/** One of several. Past the bound, those that carry an argument not yet seen are kept first. */
export function either(values: Value[]): Value {
  const [first = UNKNOWN] = values;
  if (values.length < 2 || values.every((value) => value === first)) return first;
  let options: Value[] = [];
  for (const value of values) {
    for (const option of optionsOf(value)) {
      if (options.length < 4 * MAX_OPTIONS && !options.some((one) => same(one, option))) options.push(option);
    }
  }
  if (options.length > MAX_OPTIONS) {
    const seen = new Set<string>();
    const addsTaint = (option: Value): boolean => {
      const before = seen.size;
      for (const { argument, protection } of taintsIn(option)) seen.add(`${protection} ${argument}`);
      return seen.size > before;
    };
    options = [...new Set([...options.filter(addsTaint), ...options])].slice(0, MAX_OPTIONS);
  }
  return options.length > 1 ? { is: 'either', options } : (options[0] ?? UNKNOWN);
}

export function piecesOf(value: Value): Piece[] {
  if (value.is === 'text') return value.pieces;
  if (value.is === 'taint') return [value];
  if (value.is === 'literal' && value.value !== null) return value.value === '' ? [] : [String(value.value)];
  return value.is === 'list' ? [null, ...taintsIn(value).slice(0, MAX_OPTIONS)] : [null];
}

function append(left: Value, right: Value): Value {
  const pieces = [...piecesOf(left)];
  for (const piece of piecesOf(right)) {
    const last = pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') {
      const text = last + piece;
      pieces[pieces.length - 1] =
        text.length > MAX_TEXT ? text.slice(0, MAX_TEXT / 2) + text.slice(-MAX_TEXT / 2) : text;
    } else if (piece !== last && pieces.length < (isTaint(piece) ? 2 : 1) * MAX_PIECES) pieces.push(piece);
  }
  const [first = ''] = pieces;
  return pieces.length <= 1 && typeof first === 'string' ? constant(first) : { is: 'text', pieces };
}

export function concat(values: Value[]): Value {
  let whole = EMPTY;
  for (const next of values) {
    if (next.is === 'tool-name' && whole.is === 'literal' && values.slice(2).every((one) => stringOf(one) === '')) {
      return { is: 'tool-name', prefix: String(whole.value) };
    }
    if (whole.is !== 'either' && next.is !== 'either') whole = append(whole, next);
    else whole = appendEach(optionsOf(whole), optionsOf(next));
  }
  return whole;
}

/** The pairs that show each option once. All the others would only be dropped again. */
function appendEach(lefts: Value[], rights: Value[]): Value {
  const isFew = lefts.length * rights.length <= MAX_OPTIONS;
  const options: Value[] = [];
  lefts.forEach((left, row) => {
    rights.forEach((right, column) => {
      if (isFew || row === column % lefts.length || column === row % rights.length) options.push(append(left, right));
    });
  });
  return either(options);
}

export function joined(items: Value[], separator: Value): Value {
  return concat(items.flatMap((item, index) => (index === 0 ? [item] : [separator, item])));
}

export function mapTaints(value: Value, change: (taint: Taint) => Taint, depth = 0): Value {
  if (value.is === 'taint') return change(value);
  if (value.is === 'text' && !value.pieces.some(isTaint)) return value;
  if (value.is === 'text') return { is: 'text', pieces: value.pieces.map((one) => (isTaint(one) ? change(one) : one)) };
  if (value.is === 'either') {
    const options = value.options.map((one) => mapTaints(one, change, depth));
    return options.every((one, index) => one === value.options[index]) ? value : either(options);
  }
  return value.is === 'list' && depth < 2 ? listOf(value.items.map((one) => mapTaints(one, change, depth + 1))) : value;
}

export function protect(value: Value, protection: Protection): Value {
  return mapTaints(value, (taint) => ({ ...taint, protection: taint.protection | protection }));
}

/** Each thing that a loop over the value would meet. */
export function itemsOf(value: Value): Value[] {
  if (value.is === 'list') return value.items;
  if (value.is === 'either') return value.options.flatMap(itemsOf).slice(0, MAX_ITEMS);
  if (value.is === 'object') return [...value.bases.filter((base) => base.is === 'taint'), UNKNOWN];
  return [value.is === 'taint' || value.is === 'text' ? value : UNKNOWN];
}

/** Its fixed text, with `…` for the rest. */
export function shapeOf(value: Value): string {
  let [shape, afterGap] = ['', false];
  for (const piece of piecesOf(value)) {
    shape += typeof piece === 'string' ? piece : afterGap ? '' : '…';
    afterGap = typeof piece !== 'string';
  }
  return shape;
}
