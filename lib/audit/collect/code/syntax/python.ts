import python from '@ast-grep/lang-python';
import { parse, registerDynamicLanguage, type SgNode } from '@ast-grep/napi';
import { block, CONSTRUCTOR, exit, get, lastName, literal, named, NOTHING, operation } from './tree';
import { positionOf, set, SUPER, temporary, THIS, when } from './tree';
import type { CallNode, Entry, FunctionNode, Node, Operator, Parameter } from './tree';

registerDynamicLanguage({ python });

const OPERATORS: Record<string, Operator> = {
  '+': 'add',
  '/': 'divide',
  '%': 'format',
  '|': 'or',
  and: 'and',
  or: 'or',
};
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '', '\\': '\\', "'": "'", '"': '"' };

/** Lowers Python. Throws if it cannot be parsed. */
export function lowerPython(text: string): Node {
  const root = parse('python', text).root();
  if (root.kind() === 'ERROR' || root.find({ rule: { kind: 'ERROR' } })) throw new SyntaxError('It is not Python.');
  return lower(root);
}

// Each question to a node crosses into native code, so these ask as few as they can.
const field = (node: SgNode, name: string): SgNode | null => node.field(name as never);
const childrenOf = (node: SgNode | null): SgNode[] =>
  node?.children().filter((child) => child.isNamed() && child.kind() !== 'comment') ?? [];
const lowerField = (node: SgNode, name: string): Node => lower(field(node, name));
const declare = (name: string, value: Node): Node => set(named(name), value, 'function');

function at(node: SgNode): number {
  const { line, column } = node.range().start;
  return positionOf(line + 1, column);
}

function assign(target: Node, value: Node, place = 0): Node {
  if (target.is !== 'list') return set(target.is === 'spread' ? target.of : target, value, 'function', place);
  const whole = temporary();
  return block([declare(whole, value), ...target.items.map((item, index) => assign(item, get(named(whole), index)))]);
}

function lowerString(node: SgNode): Node {
  const [start, ...pieces] = node.children();
  const raw = /r/i.test(start?.text() ?? '');
  const parts = pieces.slice(0, -1).map((piece) => {
    if (piece.kind() === 'interpolation') return lowerField(piece, 'expression');
    return literal(raw ? piece.text() : piece.text().replace(/\\([^])/g, (all, next: string) => ESCAPES[next] ?? all));
  });
  const [first = literal('')] = parts;
  return parts.length <= 1 && first.is === 'literal' ? first : { is: 'text', parts, at: at(node) };
}

function lowerParameter(node: SgNode): Parameter[] {
  const written = node.kind() === 'identifier' ? node : (field(node, 'name') ?? node.child(0));
  const text = node.kind().toString().endsWith('splat_pattern') ? node.text() : (written?.text() ?? '');
  const name = text.replace(/^[*/]+/, '');
  if (!name) return [];
  const [annotation, fallback] = [field(node, 'type'), field(node, 'value')].map((one) =>
    one ? lower(one) : undefined,
  );
  const rest = text.startsWith('**') ? 'named' : text.startsWith('*') ? 'positional' : undefined;
  return [{ name, annotation, fallback, rest }];
}

function lowerFunction(node: SgNode, decorators: Node[]): FunctionNode {
  const name = field(node, 'name')?.text() ?? '';
  const parameters = childrenOf(field(node, 'parameters')).flatMap(lowerParameter);
  const body = name ? lowerField(node, 'body') : exit('return', lowerField(node, 'body'));
  return { is: 'function', name, parameters, body, at: at(node), decorators, trait: 'arrow' };
}

/** A method takes its first parameter from the receiver. */
function asMethod(method: FunctionNode): FunctionNode {
  const decorators = method.decorators?.map(lastName) ?? [];
  const [self, ...parameters] = method.parameters;
  if (!self || decorators.includes('staticmethod')) return method;
  const trait = decorators.some((name) => name.endsWith('property')) ? 'getter' : undefined;
  return { ...method, parameters, trait, body: block([declare(self.name, named(THIS)), method.body]) };
}

function lowerClass(node: SgNode): Node {
  const members: [string, Node][] = [];
  const annotations: Parameter[] = [];
  for (const statement of childrenOf(field(node, 'body'))) {
    const inner = statement.kind() === 'expression_statement' ? statement.child(0) : null;
    const type = inner?.kind() === 'assignment' && field(inner, 'type');
    const lowered = lower(inner ?? statement);
    if (lowered.is !== 'set' || lowered.target.is !== 'name') continue;
    const [{ name }, { value }] = [lowered.target, lowered];
    if (type) annotations.push({ name, annotation: lower(type), fallback: value });
    members.push([name === '__init__' ? CONSTRUCTOR : name, value.is === 'function' ? asMethod(value) : value]);
  }
  const bases = childrenOf(field(node, 'superclasses')).map(lower);
  return declare(field(node, 'name')?.text() ?? '', { is: 'class', bases, members, annotations });
}

function lowerDefinition(node: SgNode, decorators: Node[]): Node {
  if (node.kind() === 'class_definition') return lowerClass(node);
  const lowered = lowerFunction(node, decorators);
  return declare(lowered.name, lowered);
}

function lowerCall(node: SgNode): Node {
  const callee = lowerField(node, 'function');
  if (callee.is === 'name' && callee.name === 'super') return named(SUPER);
  const call: CallNode = { is: 'call', callee, args: [], at: at(node) };
  const written = field(node, 'arguments');
  for (const one of written?.kind() === 'generator_expression' ? [written] : childrenOf(written)) {
    const kind = one.kind();
    if (kind === 'dictionary_splat') (call.named ??= []).push([null, lower(one.child(1))]);
    else if (kind !== 'keyword_argument') call.args.push(lower(one));
    else (call.named ??= []).push([literal(one.child(0)?.text() ?? ''), lowerField(one, 'value')]);
  }
  return call;
}

function lowerImport(node: SgNode): Node {
  const names = childrenOf(node);
  const from = node.kind() === 'import_from_statement' ? names.shift()?.text() : undefined;
  const bindings = names.map((one): Node => {
    const [name = '', alias] = one.text().split(/\s+as\s+/);
    if (from && name === '*') return { is: 'import-all', from };
    if (from) return declare(alias ?? name, get({ is: 'import', from }, name));
    const bound = alias ? name : name.replace(/\..*/, '');
    return declare(alias ?? bound, { is: 'import', from: bound });
  });
  return block(bindings);
}

function lowerComparison(node: SgNode): Node {
  const parts = node.children();
  const operands = [lower(parts[0]), lower(parts.at(-1))];
  const operator = parts[1]?.text().replace(/\s+/, ' ') ?? '';
  const kind = /in$/.test(operator) ? 'in' : /^(==|!=|is)/.test(operator) ? 'equals' : 'other';
  return /not|!/.test(operator) ? operation('not', [operation(kind, operands)]) : operation(kind, operands);
}

const iterate = (node: SgNode): Node =>
  assign(lowerField(node, 'left'), { is: 'element', of: lowerField(node, 'right') });

/** Item by item, to keep their order. Inside `any` or `all`, one test stands for all the items. */
function lowerComprehension(node: SgNode): Node {
  const [body, ...clauses] = childrenOf(node);
  const isTest = /^(any|all)$/.test(node.prev()?.text() ?? '');
  const value = lower(body?.kind() === 'pair' ? field(body, 'value') : body);
  const wrap = (inner: Node, clause: SgNode): Node => {
    if (clause.kind() === 'if_clause') return when(lower(clause.child(1)), inner, { is: 'list', items: [] });
    if (isTest) return block([iterate(clause), inner]);
    const [name, place] = [temporary(), at(clause)];
    const steps = block([assign(lowerField(clause, 'left'), named(name)), exit('return', inner)]);
    const each: Node = { is: 'function', name: '', parameters: [{ name }], body: steps, at: place, trait: 'arrow' };
    return { is: 'call', callee: get(lowerField(clause, 'right'), 'flatMap'), args: [each], at: place };
  };
  return clauses.reduceRight(wrap, { is: 'list', items: [value] });
}

function lowerMatch(node: SgNode): Node {
  const subject = temporary();
  const chain = childrenOf(field(node, 'body')).reduceRight((otherwise, arm) => {
    const test = operation('equals', [named(subject), lower(arm.child(1))]);
    const then = lowerField(arm, 'consequence');
    return arm.child(1)?.text() === '_' ? then : when(test, then, otherwise);
  }, NOTHING);
  return block([declare(subject, lowerField(node, 'subject')), chain]);
}

function lowerTry(node: SgNode): Node {
  const parts = childrenOf(node);
  const blocksOf = (...kinds: string[]): Node[] =>
    parts.filter((part) => kinds.includes(String(part.kind()))).map((part) => lower(childrenOf(part).at(-1)));
  const rescue = blocksOf('except_clause').reduce((rest, one) => when(NOTHING, one, rest), exit('throw'));
  const body = block([lower(parts[0]), ...blocksOf('else_clause')]);
  return block([when(NOTHING, block(blocksOf('finally_clause'))), { is: 'try', body, rescue }]);
}

function lower(node: SgNode | null | undefined): Node {
  if (!node) return NOTHING;
  const kind = String(node.kind());
  switch (kind) {
    case 'identifier':
      return named(node.text());
    case 'attribute':
      return get(lowerField(node, 'object'), field(node, 'attribute')?.text() ?? '');
    case 'dotted_name': {
      const [first = '', ...rest] = node.text().split('.');
      return rest.reduce(get, named(first));
    }
    case 'call':
      return lowerCall(node);
    case 'string':
      return lowerString(node);
    case 'concatenated_string':
      return { is: 'text', parts: childrenOf(node).map(lower), at: at(node) };
    case 'integer':
    case 'float':
      return literal(Number(node.text()) || 0);
    case 'true':
    case 'false':
      return literal(kind === 'true');
    case 'none':
    case 'comment':
      return NOTHING;
    case 'subscript':
    case 'generic_type': {
      const [of, ...keys] = childrenOf(node).map(lower);
      const [only] = keys;
      return { is: 'get', of: of ?? NOTHING, key: only && keys.length === 1 ? only : { is: 'list', items: keys } };
    }
    case 'list':
    case 'tuple':
    case 'set':
    case 'expression_list':
    case 'pattern_list':
    case 'tuple_pattern':
    case 'list_pattern':
    case 'type_parameter':
      return { is: 'list', items: childrenOf(node).map(lower) };
    case 'list_splat':
      return { is: 'spread', of: lower(node.child(1)) };
    case 'dictionary': {
      const entryOf = (one: SgNode): Entry =>
        one.kind() === 'pair' ? [lower(one.child(0)), lowerField(one, 'value')] : [null, lower(one.child(1))];
      return { is: 'object', entries: childrenOf(node).map(entryOf), at: at(node) };
    }
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return lowerComprehension(node);
    case 'assignment': {
      const target = lowerField(node, 'left');
      return assign(target, lowerField(node, 'right'), target.is === 'get' ? at(node) : 0);
    }
    case 'named_expression':
      return assign(lowerField(node, 'name'), lowerField(node, 'value'));
    case 'as_pattern':
      return assign(lowerField(node, 'alias'), lower(node.child(0)));
    case 'augmented_assignment':
    case 'binary_operator':
    case 'boolean_operator': {
      const [left, right] = [lowerField(node, 'left'), lowerField(node, 'right')];
      const operator = OPERATORS[field(node, 'operator')?.text().replace('=', '') ?? ''] ?? 'other';
      const value = operation(operator, [left, right], at(node));
      return kind === 'augmented_assignment' ? assign(left, value) : value;
    }
    case 'union_type':
      return operation('or', childrenOf(node).map(lower));
    case 'not_operator':
      return operation('not', [lowerField(node, 'argument')]);
    case 'comparison_operator':
      return lowerComparison(node);
    case 'conditional_expression': {
      const [then = NOTHING, test = NOTHING, otherwise] = childrenOf(node).map(lower);
      return when(test, then, otherwise);
    }
    case 'if_statement': {
      const arms = [node, ...childrenOf(node).slice(2)];
      return arms.reduceRight((otherwise, arm) => {
        const test = field(arm, 'condition');
        return test ? when(lower(test), lowerField(arm, 'consequence'), otherwise) : lowerField(arm, 'body');
      }, NOTHING);
    }
    case 'match_statement':
      return lowerMatch(node);
    case 'for_statement':
      return { is: 'loop', body: block([iterate(node), lowerField(node, 'body')]) };
    case 'while_statement':
      return { is: 'loop', body: block(childrenOf(node).map(lower)) };
    case 'try_statement':
      return lowerTry(node);
    case 'assert_statement':
      return when(lower(node.child(1)), NOTHING, exit('throw'));
    case 'return_statement':
    case 'raise_statement':
      return exit(kind === 'return_statement' ? 'return' : 'throw', lower(node.child(1)));
    case 'break_statement':
    case 'continue_statement':
      return exit('jump');
    case 'lambda':
      return lowerFunction(node, []);
    case 'function_definition':
    case 'class_definition':
      return lowerDefinition(node, []);
    case 'decorated_definition': {
      const parts = childrenOf(node);
      const decorators = parts.slice(0, -1).map((one) => lower(one.child(1)));
      return lowerDefinition(parts.at(-1) ?? node, decorators);
    }
    case 'import_statement':
    case 'import_from_statement':
      return lowerImport(node);
    case 'expression_statement':
      return lower(node.child(0));
    case 'slice':
    case 'unary_operator':
      return operation('other', childrenOf(node).map(lower));
    default: {
      const body = childrenOf(node).map(lower);
      return body.length === 1 && body[0] ? body[0] : block(body);
    }
  }
}
