import { CLOSE, END, NEWLINE, NUMBER, OPEN, PIECE, type Token } from './python-tokens';
import { block, exit, get, lastName, lineOf, literal, named, NOTHING, operation, set } from './tree';
import { SUPER, temporary, when, type CallNode, type Entry, type Node, type Operator, type Parameter } from './tree';

export const OPERATORS: Record<string, Operator> = {
  ...{ '+': 'add', '/': 'divide', '%': 'format', '|': 'or', and: 'and', or: 'or' },
  ...{ '==': 'equals', '!=': 'equals', is: 'equals', in: 'in', not: 'in' },
};
const LEVELS = ['or', 'and', '== != < > <= >= is in not', '|', '^', '&', '<< >>', '+ -', '* / // % @', '**'];
const PRECEDENCE = new Map(LEVELS.flatMap((level, index) => level.split(' ').map((one) => [one, index] as const)));
const [COMPARISON, POWER] = [2, LEVELS.length - 1];
const CONSTANTS = new Map(
  Object.entries({ True: literal(true), False: literal(false), None: NOTHING, '...': NOTHING }),
);
const ENDS_LIST = new Set([')', ']', '}', '=', ':', ';', 'in', NEWLINE]);
const PAST_END: Token = { text: END, isName: false, value: '', at: 0 };

export const declare = (name: string, value: Node): Node => set(named(name), value, 'function');
const list = (items: Node[]): Node => ({ is: 'list', items });

export function assign(target: Node, value: Node, at = 0): Node {
  if (target.is !== 'list') return set(target.is === 'spread' ? target.of : target, value, 'function', at);
  const whole = temporary();
  return block([declare(whole, value), ...target.items.map((item, index) => assign(item, get(named(whole), index)))]);
}

/** Reads Python's expressions straight into the common tree. It accepts somewhat more than Python does. */
export class ExpressionReader {
  protected index = 0;

  constructor(protected readonly tokens: Token[]) {}

  protected peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? PAST_END;
  }

  protected eat(text: string): boolean {
    if (this.peek().text !== text) return false;
    this.index++;
    return true;
  }

  protected expect(text: string): void {
    if (!this.eat(text)) this.fail();
  }

  protected fail(): never {
    throw new SyntaxError(`Line ${lineOf(this.peek().at)} is not Python.`);
  }

  protected name(): string {
    const { text, isName } = this.peek();
    if (!isName) this.fail();
    this.index++;
    return text;
  }

  /** Reads items between commas, and then the closing token. */
  protected until(close: string, read: () => unknown): void {
    while (this.peek().text !== close) {
      read();
      if (!this.eat(',')) break;
    }
    this.expect(close);
  }

  /** One item, or several as a tuple. */
  protected tuple(read = (): Node => this.item()): Node {
    const first = read();
    if (this.peek().text !== ',') return first;
    const items = [first];
    while (this.eat(',') && !ENDS_LIST.has(this.peek().text)) items.push(read());
    return list(items);
  }

  protected targets(): Node {
    const target = (): Node => (this.eat('*') ? { is: 'spread', of: this.postfix() } : this.postfix());
    const targets = this.tuple(target);
    this.expect('in');
    return targets;
  }

  protected parameters(close: string): Parameter[] {
    const parameters: Parameter[] = [];
    this.until(close, () => {
      const rest = this.eat('**') ? 'named' : this.eat('*') ? 'positional' : undefined;
      if (this.eat('/') || !this.peek().isName) return;
      const name = this.name();
      const annotation = close !== ':' && this.eat(':') ? this.expression() : undefined;
      parameters.push({ name, annotation, fallback: this.eat('=') ? this.expression() : undefined, rest });
    });
    return parameters;
  }

  /** An expression, perhaps given a name on the way. */
  protected item(): Node {
    const node = this.expression();
    if (this.eat(':=')) return assign(node, this.expression());
    return this.eat('as') ? assign(this.postfix(), node) : node;
  }

  protected expression(): Node {
    const { at } = this.peek();
    if (this.eat('lambda')) {
      const parameters = this.parameters(':');
      return { is: 'function', name: '', parameters, body: exit('return', this.expression()), at, trait: 'arrow' };
    }
    if (this.eat('yield')) return !this.eat('from') && ENDS_LIST.has(this.peek().text) ? NOTHING : this.tuple();
    const node = this.binary(0);
    if (!this.eat('if')) return node;
    const test = this.binary(0);
    // The guard of a `case` has no `else`.
    if (this.eat(':=')) return when(assign(test, this.expression()), node);
    return when(test, node, this.eat('else') ? this.expression() : NOTHING);
  }

  private binary(lowest: number): Node {
    const { at } = this.peek();
    let left = this.unary();
    for (let level; (level = PRECEDENCE.get(this.peek().text) ?? -1) >= lowest;) {
      const { text } = this.peek();
      this.index++;
      const negated = text === '!=' || (text === 'not' && this.eat('in')) || (text === 'is' && this.eat('not'));
      left = operation(OPERATORS[text] ?? 'other', [left, this.binary(level + 1)], at);
      if (negated) left = operation('not', [left]);
    }
    return left;
  }

  private unary(): Node {
    if (this.eat('not')) return operation('not', [this.binary(COMPARISON)]);
    if (this.eat('await')) return this.unary();
    if (this.eat('*')) return { is: 'spread', of: this.binary(0) };
    return this.eat('-') || this.eat('+') || this.eat('~') ? operation('other', [this.binary(POWER)]) : this.postfix();
  }

  private postfix(): Node {
    const { at } = this.peek();
    for (let node = this.atom(); ;) {
      if (this.eat('.')) node = get(node, this.name());
      else if (this.eat('(')) node = this.call(node, at);
      else if (this.eat('[')) node = { is: 'get', of: node, key: this.subscript() };
      else return node;
    }
  }

  protected subscript(): Node {
    const keys: Node[] = [];
    const bound = (): Node => (/^[:,\]]$/.test(this.peek().text) ? NOTHING : this.item());
    this.until(']', () => {
      const bounds = [bound()];
      while (this.eat(':')) bounds.push(bound());
      keys.push((bounds.length === 1 && bounds[0]) || operation('other', bounds));
    });
    return (keys.length === 1 && keys[0]) || list(keys);
  }

  protected call(callee: Node, at: number): Node {
    const call: CallNode = { is: 'call', callee, args: [], at };
    this.until(')', () => {
      if (this.eat('**')) return (call.named ??= []).push([null, this.item()]);
      if (!this.peek().isName || this.peek(1).text !== '=') {
        return call.args.push(this.comprehension(this.item(), /^(any|all)$/.test(lastName(callee))));
      }
      const key = literal(this.name());
      this.index++;
      return (call.named ??= []).push([key, this.item()]);
    });
    return callee.is === 'name' && callee.name === 'super' ? named(SUPER) : call;
  }

  /** Item by item, to keep their order. Inside `any` or `all`, one test stands for all the items. */
  private comprehension(value: Node, isTest = false): Node {
    if (this.peek().text !== 'for' && this.peek().text !== 'async') return value;
    const clauses = (): Node => {
      const { at } = this.peek();
      if (this.eat('if')) return when(this.binary(0), clauses(), list([]));
      this.eat('async');
      if (!this.eat('for')) return list([value]);
      const [targets, of, name] = [this.targets(), this.binary(0), temporary()];
      if (isTest) return block([assign(targets, { is: 'element', of }), clauses()]);
      const body = block([assign(targets, named(name)), exit('return', clauses())]);
      const each: Node = { is: 'function', name: '', parameters: [{ name }], body, at, trait: 'arrow' };
      return { is: 'call', callee: get(of, 'flatMap'), args: [each], at };
    };
    return clauses();
  }

  private atom(): Node {
    const { text, isName, value, at } = this.peek();
    if (text === OPEN) return this.strings(at);
    this.index++;
    const known = CONSTANTS.get(text);
    if (known || isName) return known ?? named(text);
    if (text === NUMBER) return literal(Number(value) || 0);
    if (text === PIECE) return literal(value);
    if (text === '[' || text === '{') return this.display(text === '[' ? ']' : '}', at);
    if (text !== '(') this.fail();
    if (this.eat(')')) return list([]);
    const inner = this.comprehension(this.tuple());
    this.expect(')');
    return inner;
  }

  private display(close: string, at: number): Node {
    const [items, entries]: [Node[], Entry[]] = [[], []];
    let comprehension: Node | undefined;
    this.until(close, () => {
      if (this.eat('**')) return entries.push([null, this.item()]);
      const first = this.item();
      const value = this.eat(':') ? this.item() : undefined;
      const whole = this.comprehension(value ?? first);
      if (whole !== (value ?? first)) return (comprehension = whole);
      return value ? entries.push([first, value]) : items.push(first);
    });
    return comprehension ?? (close === '}' && items.length === 0 ? { is: 'object', entries, at } : list(items));
  }

  private strings(at: number): Node {
    const parts: Node[] = [];
    while (this.eat(OPEN)) while (!this.eat(CLOSE)) parts.push(this.atom());
    const fixed = parts.map((part) => (part.is === 'literal' ? part.value : undefined));
    return fixed.includes(undefined) ? { is: 'text', parts, at } : literal(fixed.join(''));
  }
}
