// The one form that every language is lowered to. Statements and expressions are alike: each has a value.

/** A line and a column in one number. */
export type Position = number;
const COLUMNS = 2 ** 26;
export const positionOf = (line: number, column: number): Position => line * COLUMNS + column;
export const lineOf = (at: Position): number => Math.floor(at / COLUMNS);
export const columnOf = (at: Position): number => at % COLUMNS;

export type Literal = string | number | boolean | null;
/** An entry without a key spreads its value. */
export type Entry = [key: Node | null, value: Node];
export type Operator = 'not' | 'and' | 'or' | 'equals' | 'in' | 'add' | 'divide' | 'format' | 'typeof' | 'other';
export type Exit = 'return' | 'throw' | 'jump';
/** Where a name is declared. Without one, it is assigned where it already is. */
export type Reach = 'block' | 'function';

export interface Parameter {
  name: string;
  rest?: 'positional' | 'named';
  fallback?: Node;
  annotation?: Node;
}

export interface FunctionNode {
  is: 'function';
  name: string;
  parameters: Parameter[];
  body: Node;
  at: Position;
  trait?: 'arrow' | 'getter' | 'generator';
  decorators?: Node[];
}

export interface ClassNode {
  is: 'class';
  bases: Node[];
  members: [string, Node][];
  annotations: Parameter[];
}

export interface CallNode {
  is: 'call';
  callee: Node;
  args: Node[];
  named?: Entry[];
  constructs?: boolean;
  at: Position;
}

export type Node =
  | { is: 'literal'; value: Literal }
  | { is: 'regex'; source: string; flags: string }
  | { is: 'name'; name: string }
  | { is: 'get'; of: Node; key: Node }
  | { is: 'set'; target: Node; value: Node; declares?: Reach; at: Position }
  | { is: 'text'; parts: Node[]; at: Position }
  | { is: 'list'; items: Node[] }
  | { is: 'spread'; of: Node }
  | { is: 'object'; entries: Entry[]; at: Position }
  | { is: 'operation'; operator: Operator; operands: Node[]; at: Position }
  | { is: 'if'; test: Node; then: Node; otherwise: Node }
  | { is: 'block'; body: Node[]; scoped?: boolean }
  | { is: 'loop'; body: Node }
  | { is: 'element'; of: Node }
  | { is: 'try'; body: Node; rescue: Node }
  | { is: 'exit'; how: Exit; value: Node }
  | { is: 'import'; from: string }
  | { is: 'import-all'; from: string }
  | FunctionNode
  | ClassNode
  | CallNode;

/** Names that no program can spell. */
export const THIS = '#this';
export const SUPER = '#super';
export const EXPORTS = '#exports';
export const FIELDS = '#fields';
export const CONSTRUCTOR = '#constructor';

export const literal = (value: Literal): Node => ({ is: 'literal', value });
export const NOTHING = literal(null);
export const named = (name: string): Node => ({ is: 'name', name });
export const get = (of: Node, key: string | number): Node => ({ is: 'get', of, key: literal(key) });
export const block = (body: Node[], scoped = false): Node => ({ is: 'block', body, scoped });
export const when = (test: Node, then: Node, otherwise = NOTHING): Node => ({ is: 'if', test, then, otherwise });
export const exit = (how: Exit, value = NOTHING): Node => ({ is: 'exit', how, value });
export const operation = (operator: Operator, operands: Node[], at = 0): Node => ({
  is: 'operation',
  operator,
  operands,
  at,
});
export const set = (target: Node, value: Node, declares?: Reach, at = 0): Node => ({
  is: 'set',
  target,
  value,
  declares,
  at,
});

let temporaries = 0;
export const temporary = (): string => `#${temporaries++}`;

/** The last name in `a.b.c` or `a.b.c()`. */
export function lastName(node: Node): string {
  if (node.is === 'call') return lastName(node.callee);
  if (node.is === 'get') return node.key.is === 'literal' ? String(node.key.value) : '';
  return node.is === 'name' ? node.name : '';
}
