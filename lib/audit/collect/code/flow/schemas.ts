import { lastName, type Node, type Parameter } from '../syntax/tree';
import { CHECKED, checkedFor, matchProves, SAFE } from './guards';
import type { Call, Run } from './run';
import type { Scope } from './scope';
import {
  mapTaints,
  optionsOf,
  patternOf,
  stringOf,
  type Protection,
  type Schema,
  type Taint,
  type Thing,
  type Value,
} from './values';

// Schemas that are enforced: zod and its like, and Python's annotations. A JSON Schema that is only listed is not.

const CLOSED = /^_?(number|int|boolean|bigint|enum|nativeEnum|literal|picklist|date|uuid|ulid|ipv4|datetime|null)\d*$/;
const OPEN = /^_?(string|any|unknown|record|url|email)\d*$/;
const WRAPPING = /^_?(array|optional|nullable)\d*$/;
const OBJECT = /^_?(object|strictObject|looseObject)\d*$/;
const CLOSED_TYPES = /^(int|float|bool|Literal|UUID|date|datetime|Decimal|conint|(Positive|Strict|NonNegative)\w+)$/;

const schema = (protection: Protection, fields?: Schema['fields']): Schema => ({ is: 'schema', protection, fields });

/** A schema, or an object of them. */
export function asSchema(value: Value | undefined): Schema | undefined {
  if (value?.is === 'schema') return value;
  if (value?.is === 'either') return value.options.map(asSchema).find(Boolean);
  if (value?.is !== 'object') return undefined;
  return [...value.members.values()].some(({ is }) => is === 'schema') ? schema(0, value.members) : undefined;
}

export function validated(value: Value, by: Schema | undefined): Value {
  if (!by) return value;
  if (value.is === 'object' && by.fields) {
    const members = [...value.members].map(
      ([key, one]) => [key, validated(one, asSchema(by.fields?.get(key)))] as const,
    );
    return { ...value, members: new Map(members), bases: value.bases.map((base) => mapTaints(base, narrow(by))) };
  }
  return mapTaints(value, narrow(by));
}

const narrow =
  (by: Schema) =>
  (taint: Taint): Taint => ({
    ...taint,
    protection: taint.protection | by.protection,
    schema: by.fields ? by : taint.schema,
  });

export function fieldOf(taint: Taint, key: string): Value {
  const declared = taint.schema?.fields?.get(key);
  const depth = taint.argument.split('.').length;
  const argument = depth > 3 ? taint.argument : taint.argument ? `${taint.argument}.${key}` : key;
  // A field whose schema could not be read may well be constrained.
  const by = declared && (asSchema(declared) ?? schema(CHECKED));
  return validated({ ...taint, argument, schema: undefined }, by);
}

function refine(base: Schema, { name, args: [first] }: Call): Schema {
  const adding = (protection: Protection): Schema => ({ ...base, protection: base.protection | protection });
  if (name === 'regex') return adding(matchProves(patternOf(first))[0]);
  if (/^(refine|superRefine|check|pipe)$/.test(name)) return base.fields ? base : adding(CHECKED);
  if (name === 'startsWith') return adding(checkedFor('url', 'path', 'option'));
  if (name === 'or') return schema(base.protection & (asSchema(first)?.protection ?? 0));
  if (/^(extend|merge|and)$/.test(name))
    return schema(0, new Map([...(base.fields ?? []), ...(asSchema(first)?.fields ?? [])]));
  return CLOSED.test(name) ? adding(SAFE) : base;
}

/** The schema that a call builds, if it builds one. Names are enough, so that a bundled library is read too. */
export function buildSchema(callee: Value, call: Call): Schema | undefined {
  const { receiver, args, constructs, module } = call;
  if (module.python) return undefined;
  if (receiver?.is === 'schema') return refine(receiver, call);
  const [first] = args;
  const definition = constructs && first?.is === 'object' ? first.members : undefined;
  const name = definition ? (stringOf(definition.get('type')) ?? '') : call.name;
  if (callee.is === 'taint' || receiver?.is === 'taint') return undefined;
  if (CLOSED.test(name)) return { ...schema(SAFE), only: stringOf(first) };
  if (OPEN.test(name) && args.every(({ is }) => is !== 'taint' && is !== 'text')) return schema(0);
  if (WRAPPING.test(name)) return asSchema(definition?.get('element') ?? first);
  if (OBJECT.test(name)) return asSchema(definition?.get('shape') ?? first) ?? (receiver && schema(0));
  if (name !== 'union' || first?.is !== 'list') return undefined;
  return schema(first.items.reduce((bits, one) => bits & (asSchema(one)?.protection ?? CHECKED), SAFE | CHECKED));
}

export function inherits(type: Thing, base: RegExp, depth = 0): boolean {
  return type.bases.some((one) =>
    one.is === 'outside' ? base.test(one.name) : one.is === 'object' && depth < 5 && inherits(one, base, depth + 1),
  );
}

/** A pydantic model's fields, or an enumeration's closed set. */
export function classSchema(run: Run, type: Thing, depth = 0): Schema | undefined {
  if (inherits(type, /Enum$/)) return schema(SAFE);
  if (!type.annotations || depth > 3 || !inherits(type, /BaseModel$/)) return undefined;
  const { fields, scope } = type.annotations;
  const validators = [...type.members.values()].flatMap((one) => (one.is === 'function' && one.node.decorators) || []);
  const checked = validators.flatMap((one) => (one.is === 'call' && /validator$/.test(lastName(one)) ? one.args : []));
  const entries = fields.map((field): [string, Value] => {
    const declared = annotationSchema(run, field, scope, depth + 1);
    const hasValidator = checked.some((one) => one.is === 'literal' && one.value === field.name);
    return [field.name, hasValidator ? { ...declared, protection: declared.protection | CHECKED } : declared];
  });
  return schema(0, new Map(entries));
}

export function annotationSchema(run: Run, { annotation, fallback }: Parameter, scope: Scope, depth = 0): Schema {
  const constraint = (node: Node | undefined): Protection => {
    const pattern =
      node?.is === 'call' && node.named?.find(([key]) => key?.is === 'literal' && key.value === 'pattern');
    return pattern ? matchProves(stringOf(run.evaluate(pattern[1], scope)))[0] : 0;
  };
  const anyOf = (nodes: Node[]): Schema => {
    const [first = schema(0), ...rest] = nodes.filter((node) => node.is !== 'literal').map(read);
    return rest.reduce((a, b) => schema(a.protection & b.protection), first);
  };
  const read = (node: Node): Schema => {
    if (node.is === 'operation') return anyOf(node.operands);
    if (node.is === 'get' && node.key.is !== 'literal' && lastName(node.of) !== 'Literal') {
      const inner = node.key.is === 'list' ? node.key.items : [node.key];
      if (lastName(node.of) !== 'Annotated') return anyOf(inner);
      const base = anyOf(inner.slice(0, 1));
      return { ...base, protection: inner.reduce((bits, one) => bits | constraint(one), base.protection) };
    }
    if (CLOSED_TYPES.test(lastName(node)) || (node.is === 'get' && lastName(node.of) === 'Literal'))
      return schema(SAFE);
    const [type] = optionsOf(run.evaluate(node, scope));
    if (type?.is === 'outside' && /\.Literal\b/.test(type.name)) return schema(SAFE);
    return (type?.is === 'object' && classSchema(run, type, depth)) || schema(constraint(node));
  };
  const base = annotation ? read(annotation) : schema(0);
  return { ...base, protection: base.protection | constraint(fallback) };
}
