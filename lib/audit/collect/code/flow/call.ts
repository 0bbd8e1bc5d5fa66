import { CONSTRUCTOR, FIELDS, SUPER, THIS, type Parameter } from '../syntax/tree';
import { callBundlerHelper } from './bundles';
import { noteExposure } from './exposures';
import { both, common, NO_FACTS, outcomesOf, weakened, withFacts } from './guards';
import { HANDLER_KEYS, register } from './handlers';
import { callLibrary } from './library';
import { findMember } from './members';
import { callMethod } from './methods';
import { inTool, type Call, type Frame, type History, type Run } from './run';
import { buildSchema, classSchema, validated } from './schemas';
import { noteSink } from './sinks';
import { either, isTainted, listOf, objectOf, optionsOf, outside, shapeOf, taintsIn, UNKNOWN } from './values';
import type { Closure, Facts, Thing, Value } from './values';

const MAX_DEPTH = 30;
/** Too common to say which class an unknown receiver has. */
const COMMON_METHODS =
  /^(get|set|add|has|run|call|send|write|read|parse|execute|handle|handler|query|log|on|emit|_\w*parse\w*)$/;

export function call(run: Run, callee: Value, site: Call): Value {
  const known = register(run, callee, site) ?? callMethod(run, site) ?? buildSchema(callee, site);
  if (known) return known;
  if (callee.is !== 'either') return callOne(run, callee, site);
  return either(callee.options.map((option) => callOne(run, option, site)));
}

function callOne(run: Run, callee: Value, site: Call): Value {
  if (callee.is === 'by-tool') {
    const { facts } = run;
    const ways = callee.entries.map(([tool, one]): [Facts, () => Value] => [
      tool && !tool.startsWith('#') ? both(facts, inTool(tool)) : facts,
      () => run.call(one, { ...site, receiver: undefined }),
    ]);
    return ways.length > 0 ? run.branch(ways) : UNKNOWN;
  }
  const library = callLibrary(run, callee, site);
  if (library) return library;
  if (callee.is === 'object' && callee.role === 'class') return construct(run, callee, site);
  if (callee.is === 'function') return callBundlerHelper(run, callee, site) ?? callClosure(run, callee, site);
  noteExposure(run, callee, site);
  if (!noteSink(run, callee, site) && run.entry) {
    const namesakes = site.receiver && callee.is !== 'outside' ? run.methods.get(site.name) : undefined;
    if (namesakes && namesakes.size <= 2 && !COMMON_METHODS.test(site.name) && site.args.some(isTainted)) {
      return either([...namesakes.values()].map((method) => callClosure(run, method, site)));
    }
  }
  // Whatever is handed a function is taken to call it, as a promise, a retry or a lock does.
  const callbacks = site.args.filter((arg) => arg.is === 'function');
  if (run.entry && callbacks.length > 0) {
    const { facts } = run;
    const results = callbacks.map((one) => callClosure(run, one, { ...site, args: [], constructs: false }));
    run.facts = facts;
    if (results.some(isTainted)) return either(results);
  }
  const result = callee.is === 'outside' ? outside(`${callee.name}()`) : UNKNOWN;
  return callbacks.length === 1 && !run.entry ? either([...callbacks, result]) : result;
}

export function construct(run: Run, type: Thing, site: Call, instance?: Thing): Value {
  const [first] = site.args;
  const schema = first && classSchema(run, type);
  if (schema) return validated(first, schema);
  const isSuper = site.name === SUPER && site.receiver?.is === 'object';
  const self = instance ?? (isSuper ? (site.receiver as Thing) : { ...objectOf(), bases: [type] });
  const invoke = (method: Value | undefined, args: Value[]): void => {
    if (method?.is === 'function') callClosure(run, { ...method, self }, { ...site, args, constructs: true });
  };
  const constructor = findMember(type, CONSTRUCTOR);
  invoke(type.members.get(FIELDS), []);
  invoke(constructor, site.args);
  if (!constructor && type.annotations) {
    // A data class.
    for (const [name, value] of bind(type.annotations.fields, site.args)) if (value) self.members.set(name, value);
  }
  if (!run.entry && !isSuper && HANDLER_KEYS.some((key) => findMember(type, key))) run.candidates.push(self);
  return self;
}

function bind(parameters: Parameter[], args: Value[]): [string, Value | undefined][] {
  const last = args.at(-1);
  const named = last?.is === 'object' && last.role === 'named-arguments' ? last : undefined;
  const positional = named ? args.slice(0, -1) : args;
  return parameters.map(({ name, rest }, index) => {
    if (rest)
      return [name, rest === 'named' ? named && { ...named, role: undefined } : listOf(positional.slice(index))];
    return [name, positional[index] ?? (named && findMember(named, name))];
  });
}

/** What tells one call from another, as far as arguments go. Empty when it has none. */
function signatureOf(run: Run, values: Value[]): string {
  const parts = values.map((value) => {
    const taints = taintsIn(value).map(
      (one) => `${one.argument}:${one.protection | (run.facts.get(one.argument) ?? 0)}`,
    );
    return taints.length > 0 ? `${taints.join()} ${optionsOf(value).map(shapeOf).join()}` : '';
  });
  return parts.some(Boolean) ? `${run.tool} ${parts.join('|')} ${values.map(shapeOf).join()}` : '';
}

/** A function that no argument reaches is walked only a few times, which keeps the whole linear. */
function worthWalking(run: Run, { runs, telling }: History, closure: Closure, { args, constructs }: Call): boolean {
  if (runs < (run.time < run.leisure ? 2 : 1)) return true;
  if (closure.node.trait === 'generator' && (run.entry || telling)) return true;
  if (run.entry)
    return closure.scope.parent !== null && !closure.self
      ? true
      : runs < 300 && args.some(({ is }) => is === 'function' || is === 'tool-name' || is === 'by-tool');
  if (telling) return runs < 500 && (args.length > 0 || run.time < run.leisure);
  const structured = constructs || args.some(({ is }) => is === 'function' || is === 'object');
  return structured && runs < 150 && run.time < run.leisure;
}

function callClosure(run: Run, closure: Closure, site: Call): Value {
  const { node } = closure;
  const history = run.histories.get(node);
  const args = closure.bound ? [...closure.bound, ...site.args] : site.args;
  const coroutine = args.length >= 3 ? args.at(-1) : undefined;
  // What a compiler makes of `async`.
  if (coroutine?.is === 'function' && coroutine.node.trait === 'generator') {
    return callClosure(
      run,
      { ...coroutine, self: args[0] },
      { ...site, args: args[1]?.is === 'list' ? args[1].items : [] },
    );
  }
  const signature = run.entry
    ? signatureOf(run, closure.self && node.trait !== 'arrow' ? [...args, closure.self] : args)
    : '';
  if (!history || history.active > (signature ? 1 : 0) || run.frames.length > MAX_DEPTH) return UNKNOWN;
  const followed = run.entry?.followed.get(node);
  const earlier = followed && !args.some(({ is }) => is === 'function') ? followed.get(signature) : undefined;
  if (earlier) {
    run.facts = both(run.facts, earlier.facts);
    return earlier.value;
  }
  if (!signature && !worthWalking(run, history, closure, site)) {
    return args.length === 0 || history.result.is === 'object' ? history.result : UNKNOWN;
  }

  const scope = closure.scope.inner(true);
  if (node.trait !== 'arrow' && closure.self) scope.variables.set(THIS, closure.self);
  if (node.trait !== 'arrow' && signature && !site.module.python) scope.variables.set('arguments', listOf(args));
  const step = { module: site.module, at: site.at, note: `passed to ${site.name || 'a function'}()`, time: run.time };
  const frame: Frame = { closure, history, step, returns: [] };
  const before = run.facts;
  const tool = signature && !run.tool && run.toolNames.get(node);
  if (tool) run.facts = both(run.facts, inTool(tool));
  history.runs++;
  history.active++;
  history.sawArguments ||= signature !== '';
  run.frames.push(frame);
  try {
    bind(node.parameters, args).forEach(([name, value], index) => {
      const fallback = node.parameters[index]?.fallback;
      const given = value ?? (fallback ? run.evaluate(fallback, scope) : UNKNOWN);
      scope.variables.set(name, given === UNKNOWN && fallback ? either([given, run.evaluate(fallback, scope)]) : given);
    });
    run.evaluate(node.body, scope);
  } finally {
    history.active--;
  }
  run.frames.pop();
  run.forget(scope.variables);
  if (!run.exit) frame.returns.push({ value: { is: 'literal', value: null }, facts: run.facts });
  run.exit = null;
  const value = resultOf(frame);
  const learned = learnedFrom(frame);
  run.facts = both(before, learned);
  if (value.is === 'schema') history.telling = true;
  if (signature) run.entry?.followed.set(node, (followed ?? new Map()).set(signature, { value, facts: learned }));
  else if (!run.entry || !isTainted(value)) history.result = value;
  return value;
}

const VERDICT_KEY = /^(valid|isValid|ok|allowed|safe)$|(violation|denied|forbidden|unsafe)$/i;
const isVerdict = (value: Value): boolean =>
  value.is === 'object' && value.members.size < 20 && [...value.members.keys()].some((key) => VERDICT_KEY.test(key));

/** What holds after the call. A function that answers with a verdict, such as `{ valid: false }`, has checked. */
function learnedFrom({ returns }: Frame): Facts {
  if (returns.every(({ facts }) => facts.size === 0)) return NO_FACTS;
  const sure = new Map<string, number>();
  for (const [key, bits] of common(returns.map(({ facts }) => facts))) if (!key.startsWith('#')) sure.set(key, bits);
  for (const { value, facts } of returns) {
    if (isVerdict(value)) for (const [key, bits] of facts) sure.set(key, (sure.get(key) ?? 0) | weakened(bits));
  }
  return sure.size > 0 ? sure : NO_FACTS;
}

const isFlag = (value: Value): boolean =>
  value.is === 'test' || (value.is === 'literal' && typeof value.value === 'boolean');

/** A function that returns true or false is a condition, and proves what held where it returned. */
function resultOf({ returns }: Frame): Value {
  if (!returns.some(({ value }) => isFlag(value)) || returns.some(({ value }) => isTainted(value))) {
    return either(returns.map(({ value, facts }) => withFacts(value, facts)));
  }
  const when = (outcome: 'yes' | 'no'): Facts =>
    common(
      returns
        .filter(({ value }) => value.is !== 'literal' || Boolean(value.value) === (outcome === 'yes'))
        .map(({ value, facts }) => both(facts, outcomesOf(value)[outcome])),
    );
  return { is: 'test', yes: when('yes'), no: when('no') };
}
