import { isObject } from '@/lib/audit/snapshot/json';

/** A schema with no reference or combination left at its top. */
export type Schema = Record<string, unknown>;

const MAX_ALTERNATIVES = 12;
const MAX_NESTING = 12;
const MAX_PROPERTIES = 200;
/** For one tool, so that schemas which multiply each other stay cheap. */
const MAX_MERGES = 5000;
const KEYWORDS = `type const enum default examples example format pattern minLength maxLength minimum maximum
  exclusiveMinimum exclusiveMaximum multipleOf items prefixItems minItems maxItems uniqueItems properties required
  additionalProperties patternProperties propertyNames minProperties description title contentEncoding`.split(/\s+/);

/** Reads one tool's input schema, however broken or hostile. */
export class SchemaReader {
  private readonly known = new Map<object, Schema[]>();
  private merges = 0;

  constructor(private readonly root: unknown) {}

  /** The plain schemas that a value may follow, null last. There is always one. */
  alternatives(schema: unknown, depth = 0): Schema[] {
    if (!isObject(schema) || depth > MAX_NESTING) return [{}];
    const known = this.known.get(schema);
    if (known) return known;
    this.known.set(schema, [{}]);
    const read = (part: unknown): Schema[] => this.alternatives(part, depth + 1);
    const choices = [
      ...(typeof schema.$ref === 'string' ? [read(this.resolve(schema.$ref))] : []),
      ...listOf(schema.allOf, MAX_ALTERNATIVES).map(read),
      ...[schema.anyOf, schema.oneOf].map((parts) => listOf(parts, MAX_ALTERNATIVES).flatMap(read)),
      Array.isArray(schema.type) ? listOf(schema.type, 7).map((type) => ({ type })) : [],
    ];
    let all: Schema[] = [Object.fromEntries(KEYWORDS.filter((key) => key in schema).map((key) => [key, schema[key]]))];
    for (const options of choices.filter(({ length }) => length > 0)) {
      const some = options.slice(0, MAX_ALTERNATIVES);
      all = all.flatMap((left) => some.map((right) => this.merge(left, right))).slice(0, MAX_ALTERNATIVES);
    }
    all.sort((a, b) => Number(a.type === 'null') - Number(b.type === 'null'));
    this.known.set(schema, all);
    return all;
  }

  private resolve(reference: string): unknown {
    if (!reference.startsWith('#')) return undefined;
    return keysOf(reference.slice(1, 1000).replaceAll('%24', '$').replaceAll('%20', ' ')).reduce(memberOf, this.root);
  }

  private merge(left: Schema, right: Schema): Schema {
    if (++this.merges > MAX_MERGES) return left;
    const merged: Schema = { ...right, ...left, type: typeof left.type === 'string' ? left.type : right.type };
    if (left.required && right.required) merged.required = [...requiredOf(left), ...requiredOf(right)];
    if (left.properties && right.properties) {
      const properties = new Map(propertiesOf(left));
      for (const [name, schema] of propertiesOf(right)) {
        properties.set(name, properties.has(name) ? { allOf: [schema, properties.get(name)] } : schema);
      }
      merged.properties = Object.fromEntries(properties);
    }
    return merged;
  }
}

export function listOf(value: unknown, max: number): unknown[] {
  return Array.isArray(value) ? value.slice(0, max) : [];
}

export function textOf(value: unknown, max = 1000): string {
  return typeof value === 'string' ? value.slice(0, max) : '';
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Own members only. */
export function memberOf(value: unknown, key: string): unknown {
  const has = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
  return has ? (value as Record<string, unknown>)[key] : undefined;
}

export function keysOf(pointer: string): string[] {
  const [, ...keys] = pointer.split('/');
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function requiredOf(schema: Schema): string[] {
  return listOf(schema.required, MAX_PROPERTIES).filter((name) => typeof name === 'string');
}

const knownProperties = new WeakMap<Schema, [string, unknown][]>();

/** With the names that are required and not described. */
export function propertiesOf(schema: Schema): [string, unknown][] {
  const known = knownProperties.get(schema);
  if (known) return known;
  const described = isObject(schema.properties) ? schema.properties : {};
  const names = [...new Set([...Object.keys(described).slice(0, MAX_PROPERTIES), ...requiredOf(schema)])];
  const properties = names
    .map((name): [string, unknown] => [name, memberOf(described, name) ?? schema.additionalProperties ?? {}])
    .filter(([name]) => name.length <= 300 && memberOf(described, name) !== false);
  knownProperties.set(schema, properties);
  return properties;
}

/** The schemas of a tuple's members. */
export function tupleOf(schema: Schema): unknown[] {
  return listOf(schema.prefixItems ?? schema.items, 20);
}

/** The only values that it allows, where it lists them. */
export function choicesOf(schema: Schema): unknown[] {
  return 'const' in schema ? [schema.const] : listOf(schema.enum, 100);
}

const TYPE_NAMES = new Map(
  Object.entries({ int: 'integer', float: 'number', bool: 'boolean', list: 'array', dict: 'object' }),
);
const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'];

/** As stated, or else as the other keywords suggest. */
export function typeOf(schema: Schema): string {
  const stated = textOf(schema.type, 20).toLowerCase();
  const type = TYPE_NAMES.get(stated) ?? stated;
  if (TYPES.includes(type)) return type;
  if (schema.properties || isObject(schema.additionalProperties) || Array.isArray(schema.required)) return 'object';
  if (schema.items || schema.prefixItems) return 'array';
  if ('minimum' in schema || 'maximum' in schema) return 'number';
  return typeOfValue(choicesOf(schema)[0] ?? schema.default ?? '');
}

export function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

export function hasType(value: unknown, schema: Schema): boolean {
  const type = typeOf(schema);
  return type === 'integer' ? Number.isInteger(value) : type === typeOfValue(value);
}
