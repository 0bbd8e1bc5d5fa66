import { assign, declare, ExpressionReader, OPERATORS } from './python-expressions';
import { END, NEWLINE, tokensOf } from './python-tokens';
import { block, columnOf, CONSTRUCTOR, exit, get, lastName, named, NOTHING, operation, temporary, THIS } from './tree';
import { when, type FunctionNode, type Node, type Parameter } from './tree';

/** Lowers Python. Throws if it cannot be parsed. It is read here, as a native parser's tree is too slow to walk. */
export const lowerPython = (text: string): Node => block(new StatementReader(tokensOf(text)).statements(-1));

/** A method takes its first parameter from the receiver. */
function asMethod(method: FunctionNode): FunctionNode {
  const decorators = method.decorators?.map(lastName) ?? [];
  const [self, ...parameters] = method.parameters;
  if (!self || decorators.includes('staticmethod')) return method;
  const trait = decorators.some((name) => name.endsWith('property')) ? 'getter' : undefined;
  return { ...method, parameters, trait, body: block([declare(self.name, named(THIS)), method.body]) };
}

/** The test that a pattern of `case` stands for. */
function matches(subject: Node, pattern: Node): Node {
  if (pattern.is === 'if') return operation('and', [matches(subject, pattern.then), pattern.test]);
  if (pattern.is !== 'operation' || pattern.operator !== 'or') return operation('equals', [subject, pattern]);
  const ways = pattern.operands.map((one) => matches(subject, one));
  return operation('or', ways);
}

class StatementReader extends ExpressionReader {
  private readonly annotations = new Map<Node, Node>();

  /** Those that are indented further than the given column. */
  statements(outer: number): Node[] {
    const body: Node[] = [];
    while (this.isInside(outer)) {
      const compound = this.compound(columnOf(this.peek().at));
      if (compound) body.push(compound);
      else this.line(body);
    }
    return body;
  }

  private isInside(outer: number): boolean {
    return this.peek().text !== END && columnOf(this.peek().at) > outer;
  }

  private suite(column: number): Node[] {
    this.expect(':');
    return this.eat(NEWLINE) ? this.statements(column) : this.line([]);
  }

  private clause(keyword: string, column: number): boolean {
    return columnOf(this.peek().at) === column && this.eat(keyword);
  }

  private part(keyword: string, column: number): Node {
    return this.clause(keyword, column) ? block(this.suite(column)) : NOTHING;
  }

  private line(body: Node[]): Node[] {
    do body.push(this.simple());
    while (this.eat(';') && this.peek().text !== NEWLINE);
    this.expect(NEWLINE);
    return body;
  }

  private compound(column: number): Node | undefined {
    const decorators: Node[] = [];
    for (; this.eat('@'); this.expect(NEWLINE)) decorators.push(this.item());
    const { at } = this.peek();
    this.eat('async');
    const body = (): Node => block(this.suite(column));
    if (this.eat('def')) return this.function(column, at, decorators);
    if (this.eat('class')) return this.class(column);
    if (this.eat('if')) return this.conditional(column);
    if (this.eat('with')) return block([this.tuple(), body()]);
    if (this.eat('try')) return this.attempt(column);
    if (this.peek().text === 'match' && this.opensSuite()) return this.match(column);
    if (!this.eat('for') && !this.eat('while')) return undefined;
    const isFor = this.peek(-1).text === 'for';
    const step = isFor ? assign(this.targets(), { is: 'element', of: this.tuple() }) : this.item();
    const loop: Node = { is: 'loop', body: block([step, body()]) };
    const otherwise = this.part('else', column);
    return otherwise === NOTHING ? loop : block([loop, when(NOTHING, otherwise)]);
  }

  private opensSuite(): boolean {
    let ahead = 1;
    while (this.peek(ahead).text !== NEWLINE && this.peek(ahead).text !== END) ahead++;
    return this.peek(ahead - 1).text === ':';
  }

  private conditional(column: number): Node {
    const [test, then] = [this.item(), block(this.suite(column))];
    return when(test, then, this.clause('elif', column) ? this.conditional(column) : this.part('else', column));
  }

  private match(column: number): Node {
    this.index++;
    const [name, value] = [temporary(), this.tuple()];
    this.expect(':');
    this.expect(NEWLINE);
    const arms = (): Node => {
      if (!this.isInside(column)) return NOTHING;
      const inner = columnOf(this.peek().at);
      this.expect('case');
      const written = this.tuple();
      const pattern = this.eat('if') ? when(this.item(), written) : written;
      const [then, otherwise] = [block(this.suite(inner)), arms()];
      if (pattern.is === 'name') return block([declare(pattern.name, named(name)), then]);
      return when(matches(named(name), pattern), then, otherwise);
    };
    return block([declare(name, value), arms()]);
  }

  private attempt(column: number): Node {
    const tried = block(this.suite(column));
    let rescue = exit('throw');
    while (this.clause('except', column)) {
      if (this.peek().text !== ':') this.tuple();
      rescue = when(NOTHING, block(this.suite(column)), rescue);
    }
    const body = block([tried, this.part('else', column)]);
    // The last part goes first, since it runs however the rest ends.
    const last = this.part('finally', column);
    return block([last === NOTHING ? last : when(NOTHING, last), { is: 'try', body, rescue }]);
  }

  private definedName(): string {
    const name = this.name();
    // Type parameters.
    if (this.eat('[')) this.parameters(']');
    return name;
  }

  private function(column: number, at: number, decorators: Node[]): Node {
    const name = this.definedName();
    this.expect('(');
    const parameters = this.parameters(')');
    if (this.eat('->')) this.expression();
    const body = block(this.suite(column));
    return declare(name, { is: 'function', name, parameters, body, at, decorators, trait: 'arrow' });
  }

  private class(column: number): Node {
    const className = this.definedName();
    const header = this.eat('(') ? this.call(NOTHING, 0) : NOTHING;
    const [members, annotations]: [[string, Node][], Parameter[]] = [[], []];
    for (const statement of this.suite(column)) {
      if (statement.is !== 'set' || statement.target.is !== 'name') {
        members.push([temporary(), statement]);
        continue;
      }
      const [{ name }, { value }, annotation] = [statement.target, statement, this.annotations.get(statement)];
      if (annotation) annotations.push({ name, annotation, fallback: value });
      members.push([name === '__init__' ? CONSTRUCTOR : name, value.is === 'function' ? asMethod(value) : value]);
    }
    return declare(className, { is: 'class', bases: header.is === 'call' ? header.args : [], members, annotations });
  }

  private simple(): Node {
    const rest = (): Node => (this.peek().text === NEWLINE || this.peek().text === ';' ? NOTHING : this.tuple());
    if (this.eat('pass')) return NOTHING;
    if (this.eat('break') || this.eat('continue')) return exit('jump');
    if (this.eat('return')) return exit('return', rest());
    if (this.eat('raise')) return exit('throw', block([rest(), this.eat('from') ? rest() : NOTHING]));
    if (this.eat('assert')) return when(this.item(), NOTHING, exit('throw', this.eat(',') ? rest() : NOTHING));
    if (this.eat('del') || this.eat('global') || this.eat('nonlocal')) return rest();
    if (this.eat('import')) return this.imports();
    if (this.eat('from')) return this.imports(this.dottedName());
    const isAlias = this.peek().text === 'type' && this.peek(1).isName && /^[=[]$/.test(this.peek(2).text);
    if (isAlias) this.index++;
    return this.assignment();
  }

  private assignment(): Node {
    const { at } = this.peek();
    const target = this.tuple();
    const annotation = this.eat(':') ? this.expression() : undefined;
    const { text } = this.peek();
    if (text.length > 1 && text.endsWith('=') && this.eat(text)) {
      return assign(target, operation(OPERATORS[text.slice(0, -1)] ?? 'other', [target, this.tuple()], at));
    }
    if (text !== '=' && !annotation) return target;
    const node = assign(target, this.eat('=') ? this.assignment() : NOTHING, at);
    if (annotation) this.annotations.set(node, annotation);
    return node;
  }

  private dottedName(): string {
    let name = '';
    for (let token; (token = this.peek()).text !== 'import' && token.text !== 'as'; this.index++) {
      if (!token.isName && !token.text.startsWith('.')) break;
      name += token.text;
    }
    return name;
  }

  private imports(from?: string): Node {
    if (from) this.expect('import');
    if (from && this.eat('*')) return { is: 'import-all', from };
    const inParentheses = this.eat('(');
    const bindings: Node[] = [];
    do {
      const name = this.dottedName();
      const alias = this.eat('as') ? this.name() : undefined;
      const bound = alias ? name : name.replace(/\..*/, '');
      const value: Node = from ? get({ is: 'import', from }, name) : { is: 'import', from: bound };
      if (name) bindings.push(declare(alias ?? bound, value));
    } while (this.eat(','));
    if (inParentheses) this.expect(')');
    return block(bindings);
  }
}
