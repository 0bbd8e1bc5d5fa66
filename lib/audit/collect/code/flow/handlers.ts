import { lastName, THIS } from '../syntax/tree';
import { NO_FACTS, SAFE } from './guards';
import { findMember } from './members';
import { inTool, type Call, type Handler, type Run } from './run';
import { annotationSchema, asSchema, fieldOf, validated } from './schemas';
import {
  objectOf,
  optionsOf,
  protect,
  stringOf,
  UNKNOWN,
  type Closure,
  type Taint,
  type Thing,
  type Value,
} from './values';

// Tool handlers are known by their shape and by property names, which bundling and minifying leave alone.

export const HANDLER_KEYS = [
  'handler',
  'execute',
  'handle',
  'run',
  'callback',
  'cb',
  'call',
  'invoke',
  'logic',
  'run_tool',
];
const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parameters', 'schema', 'argsShape', 'paramsSchema', 'zodSchema'];
const REGISTERS = /^(tool|registerTool|add_tool|setRequestHandler|call_tool)$/;
const GIVEN_NAME = '#name';
const ARGUMENT_NAMES = /^(_?(args|arguments|params|input|parameters)|#\d+)$/;

const functionsIn = (value: Value | undefined): Closure[] =>
  optionsOf(value ?? UNKNOWN).filter((one) => one.is === 'function');
const option = (value: Value | undefined, ...keys: string[]): Value | undefined =>
  value?.is === 'object' ? keys.map((key) => findMember(value, key)).find(Boolean) : undefined;

function requestKind(value: Value | undefined): string | undefined {
  if (value?.is === 'outside') return value.name.endsWith('CallToolRequestSchema') ? 'tools/call' : value.name;
  const method = asSchema(value)?.fields?.get('method');
  return method?.is === 'schema' && method.only ? String(method.only) : stringOf(value);
}

/** Notes a call that registers a handler. */
export function register(run: Run, callee: Value, { name, args, module, receiver }: Call): Value | undefined {
  if (run.entry || !REGISTERS.test(name)) return undefined;
  // The server's own method of that name is followed instead, unless it is a bundled SDK's.
  const isOwn =
    option(receiver, name)?.is === 'function' && !option(receiver, 'sendToolListChanged', 'assertCanSetRequestHandler');
  const closures = functionsIn(module.python ? args[0] : args.at(-1));
  if (!receiver && !module.python) return undefined;
  // A decorator that is applied by hand: `server.tool(name=…)(handler)`.
  const given = option(args.at(-1), 'name') ?? args[module.python && closures.length > 0 ? 1 : 0] ?? UNKNOWN;
  if (closures.length === 0 && module.python && receiver && !isOwn) return objectOf({ [GIVEN_NAME]: given });
  if (closures.length === 0 || (isOwn && module.python)) return undefined;
  run.markTelling();
  for (const closure of closures) {
    if (name === 'setRequestHandler') {
      if ((requestKind(args[0]) ?? 'tools/call') === 'tools/call')
        run.handlers.push({ tool: null, closure, takes: 'request' });
    } else if (name === 'call_tool') run.handlers.push({ tool: null, closure, takes: 'name-and-object' });
    else if (module.python) {
      const tool = stringOf(option(callee, GIVEN_NAME) ?? given) ?? closure.node.name;
      run.handlers.push({ tool, closure, takes: 'parameters' });
    } else {
      const schema = args
        .slice(1, -1)
        .map((arg) => asSchema(option(arg, 'inputSchema') ?? arg))
        .find(Boolean);
      run.handlers.push({ tool: stringOf(args[0]) ?? null, closure, takes: 'object', schema });
    }
  }
  return UNKNOWN;
}

/** `server.request_handlers[CallToolRequest] = handler`. */
export function noteStored(run: Run, key: Value, value: Value): void {
  if (run.entry || key.is !== 'outside' || !key.name.endsWith('.CallToolRequest')) return;
  for (const closure of functionsIn(value)) run.handlers.push({ tool: null, closure, takes: 'request' });
}

/** A server without an SDK compares a message's method itself. */
export function noteCompared(run: Run, a: Value, b: Value): void {
  const frame =
    (stringOf(a) ?? stringOf(b)) === 'tools/call' &&
    run.frames.findLast(({ closure }) => closure.node.trait !== 'generator');
  if (frame) run.dispatchers.push({ tool: null, closure: frame.closure, takes: 'message' });
}

/** `@server.tool()` and `@server.call_tool()`. */
export function noteDecorated(run: Run, closure: Closure): void {
  const { node, scope } = closure;
  for (const decorator of node.decorators ?? []) {
    const name = lastName(decorator);
    if (name === 'call_tool') run.handlers.push({ tool: null, closure, takes: 'name-and-object' });
    if (!/^(\w+_)?tool$/i.test(name) || name === 'call_tool') continue;
    const { args = [], named = [] } = decorator.is === 'call' ? decorator : {};
    const written = named.find(([key]) => key?.is === 'literal' && key.value === 'name')?.[1] ?? args[0];
    const given = written && run.evaluate(written, scope);
    const tool = stringOf(option(given, 'name') ?? given) ?? (node.name || null);
    run.handlers.push({
      tool,
      closure,
      takes: scope.module.python ? 'parameters' : 'object',
      schema: option(given, ...SCHEMA_KEYS),
    });
  }
}

/** An object or instance with a schema, a handler, and a name or description. */
export function describedTool(object: Thing): Handler | undefined {
  const [closure] = HANDLER_KEYS.flatMap((key) => functionsIn(findMember(object, key)));
  const described = [object, option(object, 'definition', 'tool', 'metadata', 'schema')].find(
    (one) => option(one, ...SCHEMA_KEYS) && option(one, 'name', 'description'),
  );
  if (!closure || !described) return undefined;
  const position = Math.max(
    0,
    closure.node.parameters.findIndex(({ name }) => ARGUMENT_NAMES.test(name)),
  );
  const takes =
    closure.scope.module.python && !ARGUMENT_NAMES.test(closure.node.parameters[position]?.name ?? '')
      ? 'parameters'
      : 'object';
  const tool = stringOf(option(described, 'name')) ?? null;
  return { tool, closure: { ...closure, self: object }, takes, position, schema: option(described, ...SCHEMA_KEYS) };
}

function argumentsFor(run: Run, { closure, takes, schema, position = 0 }: Handler, input: Taint): Value[] {
  const name: Value = { is: 'tool-name' };
  if (takes === 'request') return [objectOf({ params: objectOf({ name, arguments: input }) })];
  if (takes === 'message') {
    // Any parameter may be the HTTP request, the message or its `params`.
    const message = objectOf({ name, arguments: input, params: objectOf({ name, arguments: input }) });
    if (run.entry) run.entry.message = message;
    return closure.node.parameters.map(() => ({ ...objectOf({ body: message }), bases: [message] }));
  }
  if (takes === 'name-and-object') return [name, input];
  if (takes === 'object') return [...Array<Value>(position).fill(UNKNOWN), validated(input, asSchema(schema))];
  return closure.node.parameters.map((parameter) => {
    const value = parameter.rest ? input : fieldOf(input, parameter.name);
    if (parameter.annotation && lastName(parameter.annotation) === 'Context') return protect(value, SAFE);
    return validated(value, annotationSchema(run, parameter, closure.scope));
  });
}

/** Calls a handler as a client would, with every argument marked. */
export function followHandler(run: Run, handler: Handler): void {
  const { closure, tool } = handler;
  const [{ module }, { at }] = [closure.scope, closure.node];
  const step = { module, at, note: 'the tool’s handler receives it', time: run.time };
  run.entry = { step, followed: new Map() };
  run.facts = tool ? inTool(tool) : NO_FACTS;
  const args = argumentsFor(run, handler, { is: 'taint', argument: '', protection: 0, steps: [step] });
  run.call({ ...closure, self: closure.self ?? closure.scope.lookUp(THIS) }, { name: '', args, module, at });
}
