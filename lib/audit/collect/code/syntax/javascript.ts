import { parse, type ParserPlugin } from '@babel/parser';
import type * as js from '@babel/types';
import { block, CONSTRUCTOR, exit, EXPORTS, FIELDS, get, literal, named, NOTHING, operation } from './tree';
import { positionOf, set, SUPER, temporary, THIS, when } from './tree';
import type { Entry, FunctionNode, Node, Operator, Parameter, Reach } from './tree';

const OPERATORS: Record<string, Operator> = {
  ...{ '&&': 'and', '||': 'or', '??': 'or', '+': 'add', '==': 'equals', '===': 'equals' },
  ...{ in: 'in', '!': 'not', typeof: 'typeof' },
};

/** Lowers JavaScript or TypeScript. Throws if it cannot be parsed. */
export function lowerJavaScript(text: string, file: string): Node {
  const plugins: ParserPlugin[] = ['decorators-legacy'];
  if (/\.[cm]?tsx?$/.test(file)) plugins.push('typescript');
  try {
    return lowerWith(text, file.endsWith('x') ? [...plugins, 'jsx'] : plugins);
  } catch (error) {
    // JSX is rare in a .js file, and looking for it slows the parser.
    if (!file.endsWith('js')) throw error;
    return lowerWith(text, [...plugins, 'jsx']);
  }
}

function lowerWith(text: string, plugins: ParserPlugin[]): Node {
  const { program } = parse(text, {
    ...{ sourceType: 'unambiguous', errorRecovery: true, attachComment: false, plugins },
    ...{ allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true, allowUndeclaredExports: true },
  });
  return block(statements(program.body));
}

const at = ({ loc }: js.Node): number => positionOf(loc?.start.line ?? 1, loc?.start.column ?? 0);
const nameOf = (node: js.Identifier | js.StringLiteral): string => ('name' in node ? node.name : node.value);
const exported = (name: string, value: Node): Node => set(get(named(EXPORTS), name), value);

const hoisted = (node: js.Node): boolean =>
  node.type === 'FunctionDeclaration' ||
  node.type === 'ImportDeclaration' ||
  (node.type === 'ExportNamedDeclaration' && node.declaration?.type === 'FunctionDeclaration');

function statements(body: js.Statement[]): Node[] {
  if (!body.some(hoisted)) return body.map(lower);
  return [...body.filter(hoisted), ...body.filter((node) => !hoisted(node))].map(lower);
}

function keyOf(key: js.Node, computed?: boolean | null): Node {
  if (key.type === 'PrivateName') return literal(`#${key.id.name}`);
  return key.type === 'Identifier' && !computed ? literal(key.name) : lower(key);
}

/** Destructuring becomes one plain assignment for each name. */
function assign(target: js.Node, value: Node, reach?: Reach): Node {
  if (target.type === 'AssignmentPattern') {
    return assign(target.left, operation('or', [value, lower(target.right)]), reach);
  }
  if (target.type !== 'ObjectPattern' && target.type !== 'ArrayPattern') {
    return set(lower(target), value, reach, at(target));
  }
  const whole = named(temporary());
  const parts = (target.type === 'ObjectPattern' ? target.properties : target.elements).map((part, index) => {
    if (!part) return NOTHING;
    if (part.type === 'RestElement') return assign(part.argument, whole, reach);
    if (part.type !== 'ObjectProperty') return assign(part, get(whole, index), reach);
    return assign(part.value, { is: 'get', of: whole, key: keyOf(part.key, part.computed) }, reach);
  });
  return block([set(whole, value, 'block'), ...parts]);
}

function lowerFunction(node: js.Function): FunctionNode {
  const prologue: Node[] = [];
  const declared = node.params.filter((one) => one.type !== 'Identifier' || one.name !== 'this');
  const parameters = declared.map((written): Parameter => {
    const inner = written.type === 'TSParameterProperty' ? written.parameter : written;
    const fallback = inner.type === 'AssignmentPattern' ? lower(inner.right) : undefined;
    const target = inner.type === 'AssignmentPattern' ? inner.left : 'argument' in inner ? inner.argument : inner;
    const name = target.type === 'Identifier' ? target.name : temporary();
    if (target.type !== 'Identifier') prologue.push(assign(target, named(name), 'block'));
    if (inner !== written) prologue.push(set(get(named(THIS), name), named(name)));
    return { name, fallback, rest: inner.type === 'RestElement' ? 'positional' : undefined };
  });
  const body = node.body.type === 'BlockStatement' ? statements(node.body.body) : [exit('return', lower(node.body))];
  const getter = 'kind' in node && node.kind === 'get';
  const arrow = node.type === 'ArrowFunctionExpression';
  return {
    is: 'function',
    name: ('id' in node && node.id?.name) || '',
    parameters,
    body: block(prologue.concat(body)),
    at: at(node),
    trait: arrow ? 'arrow' : getter ? 'getter' : node.generator ? 'generator' : undefined,
    decorators: 'decorators' in node ? node.decorators?.map(({ expression }) => lower(expression)) : undefined,
  };
}

function lowerClass(node: js.Class): Node {
  const members: [string, Node][] = [];
  const fields: Node[] = [];
  for (const member of node.body.body) {
    if (!('key' in member) || member.type === 'TSDeclareMethod') continue;
    const key = keyOf(member.key, 'computed' in member && member.computed);
    const name = key.is === 'literal' ? String(key.value) : temporary();
    if ('params' in member) {
      const slot = member.kind === 'constructor' ? CONSTRUCTOR : member.kind === 'set' ? temporary() : name;
      members.push([slot, lowerFunction(member)]);
    } else if (member.value && member.static) members.push([name, lower(member.value)]);
    else if (member.value) fields.push(set(get(named(THIS), name), lower(member.value)));
  }
  members.push([FIELDS, { is: 'function', name: '', parameters: [], body: block(fields), at: at(node) }]);
  return { is: 'class', bases: node.superClass ? [lower(node.superClass)] : [], members, annotations: [] };
}

function lowerSwitch(node: js.SwitchStatement): Node {
  const subject = named(temporary());
  const arms: { tests: (Node | null)[]; body: js.Statement[] }[] = [];
  for (const { test, consequent } of node.cases) {
    const matches = test ? operation('equals', [subject, lower(test)]) : null;
    const open = arms.at(-1);
    if (open?.body.length === 0) Object.assign(open, { body: consequent }).tests.push(matches);
    else arms.push({ tests: [matches], body: consequent });
  }
  const fallback = arms.find(({ tests }) => tests.includes(null));
  let chain = block(statements(fallback?.body ?? []));
  for (const arm of arms.toReversed()) {
    if (arm === fallback) continue;
    const test = arm.tests.filter((one) => one !== null).reduce((a, b) => operation('or', [a, b]));
    chain = when(test, block(statements(arm.body)), chain);
  }
  return block([set(subject, lower(node.discriminant), 'block'), { is: 'loop', body: chain }], true);
}

function lowerExport({ declaration, specifiers, source }: js.ExportNamedDeclaration): Node {
  if (declaration) {
    const declared = 'declarations' in declaration ? declaration.declarations : [declaration];
    const names = declared.flatMap((one) => ('id' in one && one.id?.type === 'Identifier' ? [one.id.name] : []));
    return block([lower(declaration), ...names.map((name) => exported(name, named(name)))]);
  }
  const from: Node | undefined = source ? { is: 'import', from: source.value } : undefined;
  const valueOf = (one: (typeof specifiers)[number]): Node => {
    if (one.type !== 'ExportSpecifier') return from ?? NOTHING;
    return from ? get(from, nameOf(one.local)) : named(nameOf(one.local));
  };
  return block(specifiers.map((one) => exported(nameOf(one.exported), valueOf(one))));
}

function lowerEntry(entry: js.ObjectExpression['properties'][number]): Entry {
  if (entry.type === 'SpreadElement') return [null, lower(entry.argument)];
  return [keyOf(entry.key, entry.computed), lower(entry.type === 'ObjectMethod' ? entry : entry.value)];
}

function lower(node: js.Node | null | undefined): Node {
  switch (node?.type) {
    case 'Identifier':
      return node.name === 'undefined' ? NOTHING : named(node.name);
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return literal(node.value);
    case 'RegExpLiteral':
      return { is: 'regex', source: node.pattern, flags: node.flags };
    case 'ThisExpression':
      return named(THIS);
    case 'Super':
      return named(SUPER);
    case 'Import':
      return named('import');
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return { is: 'get', of: lower(node.object), key: keyOf(node.property, node.computed) };
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression': {
      const callee = lower(node.callee);
      const args = node.arguments.map(lower);
      const place = at('property' in node.callee ? node.callee.property : node);
      return { is: 'call', callee, args, constructs: node.type === 'NewExpression', at: place };
    }
    case 'TaggedTemplateExpression': {
      const args: Node[] = [{ is: 'list', items: [] }, ...node.quasi.expressions.map(lower)];
      return { is: 'call', callee: lower(node.tag), args, at: at(node) };
    }
    case 'TemplateLiteral': {
      const parts = node.quasis.flatMap(({ value, tail }, index) => {
        const fixed = literal(value.cooked ?? value.raw);
        return tail ? [fixed] : [fixed, lower(node.expressions[index])];
      });
      return { is: 'text', parts, at: at(node) };
    }
    case 'ArrayExpression':
      return { is: 'list', items: node.elements.map(lower) };
    case 'SpreadElement':
      return { is: 'spread', of: lower(node.argument) };
    case 'ObjectExpression':
      return { is: 'object', entries: node.properties.map(lowerEntry), at: at(node) };
    case 'BinaryExpression':
    case 'LogicalExpression': {
      const operands = [lower(node.left), lower(node.right)];
      if (node.operator.startsWith('!=')) return operation('not', [operation('equals', operands)]);
      return operation(OPERATORS[node.operator] ?? 'other', operands, at(node));
    }
    case 'UnaryExpression':
      if (node.operator === 'void') return block([lower(node.argument), NOTHING]);
      if (node.operator === '!' && node.argument.type === 'NumericLiteral') return literal(!node.argument.value);
      return operation(node.operator === '+' ? 'other' : (OPERATORS[node.operator] ?? 'other'), [lower(node.argument)]);
    case 'AssignmentExpression': {
      if (node.operator === '=') return assign(node.left, lower(node.right));
      const operator = OPERATORS[node.operator.slice(0, -1)] ?? 'other';
      return assign(node.left, operation(operator, [lower(node.left), lower(node.right)], at(node)));
    }
    case 'SequenceExpression':
      return block(node.expressions.map(lower));
    case 'AwaitExpression':
    case 'YieldExpression':
      return lower(node.argument);
    case 'ExpressionStatement':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
      return lower(node.expression);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'ObjectMethod':
      return lowerFunction(node);
    case 'FunctionDeclaration':
      return set(named(node.id?.name ?? temporary()), lowerFunction(node), 'block');
    case 'ClassExpression':
      return lowerClass(node);
    case 'ClassDeclaration':
      return set(named(node.id?.name ?? temporary()), lowerClass(node), 'block');
    case 'TSEnumDeclaration': {
      const entries = node.members.map(({ id, initializer }): Entry => [literal(nameOf(id)), lower(initializer)]);
      return set(named(node.id.name), { is: 'object', entries, at: at(node) }, 'block');
    }
    case 'VariableDeclaration': {
      const reach = node.kind === 'var' ? 'function' : 'block';
      return block(node.declarations.map(({ id, init }) => assign(id, lower(init), reach)));
    }
    case 'BlockStatement':
    case 'TSModuleBlock':
      return block(statements(node.body), true);
    case 'LabeledStatement':
    case 'TSModuleDeclaration':
      return { is: 'loop', body: lower(node.body) };
    case 'IfStatement':
    case 'ConditionalExpression':
      return when(lower(node.test), lower(node.consequent), lower(node.alternate));
    case 'SwitchStatement':
      return lowerSwitch(node);
    case 'ForOfStatement':
    case 'ForInStatement': {
      const element: Node = { is: 'element', of: lower(node.right) };
      const declared = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : undefined;
      const step = assign(declared ?? node.left, element, declared && 'block');
      return { is: 'loop', body: block([step, lower(node.body)], true) };
    }
    case 'ForStatement':
      return block([lower(node.init), lower(node.test), { is: 'loop', body: lower(node.body) }], true);
    case 'WhileStatement':
    case 'DoWhileStatement':
      return block([lower(node.test), { is: 'loop', body: lower(node.body) }]);
    case 'TryStatement': {
      const caught = node.handler?.param ? assign(node.handler.param, operation('other', []), 'block') : NOTHING;
      const rescue = node.handler ? block([caught, lower(node.handler.body)], true) : exit('throw');
      // The last part goes first, since it runs however the rest ends.
      return block([when(NOTHING, lower(node.finalizer)), { is: 'try', body: lower(node.block), rescue }]);
    }
    case 'ReturnStatement':
      return exit('return', lower(node.argument));
    case 'ThrowStatement':
      return exit('throw', lower(node.argument));
    case 'BreakStatement':
    case 'ContinueStatement':
      return exit('jump');
    case 'ImportDeclaration': {
      const from: Node = { is: 'import', from: node.source.value };
      const valueOf = (one: (typeof node.specifiers)[number]): Node =>
        one.type === 'ImportNamespaceSpecifier'
          ? from
          : get(from, 'imported' in one ? nameOf(one.imported) : 'default');
      return block([from, ...node.specifiers.map((one) => set(named(one.local.name), valueOf(one), 'block'))]);
    }
    case 'TSImportEqualsDeclaration':
      if (node.moduleReference.type !== 'TSExternalModuleReference') return NOTHING;
      return set(named(node.id.name), { is: 'import', from: node.moduleReference.expression.value }, 'block');
    case 'ExportNamedDeclaration':
      return lowerExport(node);
    case 'ExportDefaultDeclaration':
      return exported('default', lower(node.declaration));
    case 'ExportAllDeclaration':
      return { is: 'import-all', from: node.source.value };
    default:
      return NOTHING;
  }
}
