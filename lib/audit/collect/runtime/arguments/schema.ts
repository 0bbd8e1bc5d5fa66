import { isObject } from '@/lib/audit/snapshot/json';

/** A schema with no reference or combination left at its top. */
export type Schema = Record<string, unknown>;

const MAX_PROPERTIES = 200;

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
