import { EXPORTS, lastName, SUPER, THIS } from '../syntax/tree';
import type { CallNode, ClassNode, Entry, FunctionNode, Node } from '../syntax/tree';
import { noteHeader, noteSetting } from './exposures';
import { both, outcomesOf } from './guards';
import { HANDLER_KEYS, noteDecorated, noteStored } from './handlers';
import { CHOSEN, entriesOf, lookUp, member } from './members';
import { built, operate } from './operations';
import type { Run } from './run';
import type { Scope } from './scope';
import { concat, constant, either, itemsOf, listOf, objectOf, optionsOf, outside } from './values';
import { stringOf, UNKNOWN, type Closure, type Thing, type Value } from './values';

type NodeOf<Kind> = Extract<Node, { is: Kind }>;

/** Walks a node once, down every branch, with what is known in place of real values. None of it runs. */
export function evaluate(run: Run, node: Node, scope: Scope): Value {
  switch (node.is) {
    case 'literal':
    case 'regex':
      return node;
    case 'name':
      return scope.lookUp(node.name) ?? unbound(run, node.name, scope);
    case 'get':
      return lookUp(run, run.evaluate(node.of, scope), run.evaluate(node.key, scope));
    case 'set':
      return assign(run, node, scope);
    case 'call':
      return evaluateCall(run, node, scope);
    case 'text':
      return built(run, concat(node.parts.map((part) => run.evaluate(part, scope))), scope.module, node.at);
    case 'list':
      return listOf(spreadOut(run, node.items, scope));
    case 'spread':
    case 'element':
      if (run.element?.node === node) return run.element.item;
      return either(itemsOf(run.evaluate(node.of, scope)));
    case 'object': {
      const object = evaluateObject(run, node.entries, scope);
      for (const [key, value] of object.members) noteHeader(run, key, value, scope.module, node.at);
      if (!run.entry && HANDLER_KEYS.some((key) => object.members.has(key))) run.candidates.push(object);
      return object;
    }
    case 'operation':
      return operate(run, node, scope);
    case 'if': {
      const { yes, no } = outcomesOf(run.evaluate(node.test, scope));
      return run.branch([
        [both(run.facts, yes), () => run.evaluate(node.then, scope)],
        [both(run.facts, no), () => run.evaluate(node.otherwise, scope)],
      ]);
    }
    case 'block': {
      const inner = node.scoped ? scope.inner() : scope;
      let value = UNKNOWN;
      for (const statement of node.body) if (!run.exit) value = run.evaluate(statement, inner);
      return value;
    }
    case 'loop':
      return evaluateLoop(run, node.body, scope);
    case 'try':
      return run.branch([node.body, node.rescue].map((way) => [run.facts, () => run.evaluate(way, scope)]));
    case 'exit': {
      const value = run.evaluate(node.value, scope);
      if (node.how === 'return') run.frames.at(-1)?.returns.push({ value, facts: run.facts });
      run.exit = node.how;
      return UNKNOWN;
    }
    case 'import':
      return run.modules.import(run, node.from, scope.module);
    case 'import-all': {
      const exports = scope.lookUp(EXPORTS);
      if (exports?.is === 'object') exports.bases.push(run.modules.import(run, node.from, scope.module));
      return UNKNOWN;
    }
    case 'function':
      return evaluateFunction(run, node, scope);
    case 'class':
      return evaluateClass(run, node, scope);
  }
}

const PYTHON_BUILTINS =
  /^(open|eval|exec|compile|str|list|dict|set|tuple|getattr|setattr|isinstance|any|all|__import__)$/;

function unbound(run: Run, name: string, scope: Scope): Value {
  if (name.startsWith('#')) return UNKNOWN;
  if (!scope.module.python) return outside(name);
  const module = scope.module.loaded;
  const starred = module && !PYTHON_BUILTINS.test(name) ? member(run, module, name) : UNKNOWN;
  return starred === UNKNOWN ? outside(`builtins.${name}`) : starred;
}

/** A body is walked once, but once for each entry of a table, which is how tools are often registered. */
function evaluateLoop(run: Run, body: Node, scope: Scope): Value {
  const { facts } = run;
  const step = body.is === 'block' ? elementIn(body) : undefined;
  const items = step ? itemsOf(run.evaluate(step.of, scope)) : [];
  const isTable = !run.entry && items.some(({ is }) => is === 'object' || is === 'function' || is === 'list');
  const outer = run.element;
  for (const item of isTable && !outer?.ofTable ? items : [either(items)]) {
    run.exit = null;
    run.element = { node: step, item, ofTable: isTable || outer?.ofTable };
    run.evaluate(body, scope);
  }
  run.element = outer;
  if (run.exit && run.exit !== 'jump' && body.is !== 'if') run.facts = facts;
  if (run.exit === 'jump' || body.is !== 'if') run.exit = null;
  return UNKNOWN;
}

function elementIn(node: Node | undefined): NodeOf<'element'> | undefined {
  if (node?.is === 'block') return elementIn(node.body[0]);
  return node?.is === 'set' && node.value.is === 'element' ? node.value : undefined;
}

function spreadOut(run: Run, nodes: Node[], scope: Scope): Value[] {
  const values: Value[] = [];
  for (const node of nodes) {
    if (node.is === 'spread') values.push(...itemsOf(run.evaluate(node.of, scope)));
    else values.push(run.evaluate(node, scope));
  }
  return values;
}

function evaluateObject(run: Run, entries: Entry[], scope: Scope): Thing {
  const object = objectOf();
  for (const [key, written] of entries) {
    const value = run.evaluate(written, scope);
    if (key) {
      const name = run.evaluate(key, scope);
      object.members.set(name.is === 'literal' ? String(name.value) : `#${object.members.size}`, value);
      continue;
    }
    for (const spread of optionsOf(value)) {
      if (spread.is === 'taint') object.bases.push(spread);
      if (spread.is === 'schema') for (const [name, one] of spread.fields ?? []) object.members.set(name, one);
      if (spread.is !== 'object') continue;
      for (const [name, one] of entriesOf(spread)) object.members.set(name, one);
      object.bases.push(...spread.bases.slice(0, 4));
    }
  }
  return object;
}

function assign(run: Run, { target, value: written, declares, at }: NodeOf<'set'>, scope: Scope): Value {
  const value = run.evaluate(written, scope);
  if (target.is === 'name') {
    const home = declares === 'block' ? scope : declares ? undefined : scope.owner(target.name);
    if (declares === 'block') scope.variables.set(target.name, value);
    else run.write((home ?? scope.enclosingFunction).variables, target.name, value);
  } else if (target.is === 'get') {
    const [of, key] = [run.evaluate(target.of, scope), run.evaluate(target.key, scope)];
    const name = stringOf(key);
    noteStored(run, key, value);
    if (name) noteSetting(run, name, value, scope.module, at);
    else if (!scope.module.python && optionsOf(of).includes(CHOSEN)) {
      run.seen.reach(run, { kind: 'prototype', api: 'property assignment', module: scope.module, at }, key);
    }
    for (const object of optionsOf(of)) {
      if (object.is === 'object') run.write(object.members, name ?? `#${Math.min(object.members.size, 200)}`, value);
    }
  }
  return value;
}

function evaluateCall(run: Run, node: CallNode, scope: Scope): Value {
  // A compiler writes `(0, module.name)(…)` for an imported function.
  const target = (node.callee.is === 'block' && node.callee.body.length === 2 && node.callee.body[1]) || node.callee;
  const method = target.is === 'get' && target.key.is === 'literal' ? target : undefined;
  const receiver = method && run.evaluate(method.of, scope);
  let name = lastName(target);
  let callee = receiver ? member(run, receiver, name) : run.evaluate(target, scope);
  const args = spreadOut(run, node.args, scope);
  if (node.named) args.push({ ...evaluateObject(run, node.named, scope), role: 'named-arguments' });
  if (method?.of.is === 'name' && method.of.name === SUPER && callee.is === 'function') {
    callee = { ...callee, self: scope.lookUp(THIS) };
  }
  if (!receiver && callee.is === 'outside') name = callee.name.slice(callee.name.lastIndexOf('.') + 1) || name;
  const [first] = node.args;
  if (callee.is === 'function' && first?.is === 'call' && /require$/.test(lastName(first)) && args[0]) {
    // A compiler's helper around `require`: it hands the module on, or re-exports it.
    if (args[1]?.is === 'object' && args[1].role === 'module') args[1].bases.push(args[0]);
    if (!callee.node.name) return args[0];
  }
  const self = name === SUPER ? scope.lookUp(THIS) : receiver;
  return run.call(callee, {
    name,
    receiver: self,
    args,
    module: scope.module,
    at: node.at,
    constructs: node.constructs,
  });
}

function evaluateFunction(run: Run, node: FunctionNode, scope: Scope): Closure {
  const closure: Closure = { is: 'function', node, scope };
  if (!run.histories.has(node)) {
    run.histories.set(node, { runs: 0, active: 0, telling: false, sawArguments: false, result: UNKNOWN });
    run.unvisited.push(closure);
  }
  if (node.decorators && !run.entry) noteDecorated(run, closure);
  return closure;
}

function evaluateClass(run: Run, node: ClassNode, scope: Scope): Thing {
  const bases = node.bases.map((base) => run.evaluate(base, scope));
  const inner = scope.inner();
  inner.variables.set(SUPER, bases[0] ?? constant(null));
  const type: Thing = { ...objectOf({}, 'class'), bases, annotations: { fields: node.annotations, scope } };
  const instance: Thing = { ...objectOf(), bases: [type] };
  if (node.members.some(([, one]) => one.is === 'function' && !run.histories.has(one))) run.unvisited.push(instance);
  for (const [name, written] of node.members) {
    const value = run.evaluate(written, inner);
    type.members.set(name, value);
    if (value.is !== 'function') continue;
    const namesakes = run.methods.get(name) ?? new Map<FunctionNode, Closure>();
    run.methods.set(name, namesakes.set(value.node, { ...value, self: instance }));
  }
  // For a method that is visited without having been called.
  inner.variables.set(THIS, instance);
  return type;
}
