import { isObject } from '@/lib/audit/snapshot/json';

export interface Parameter {
  /** Nested ones read `filter.tags[].name`. */
  path: string;
  type: string;
  required: boolean;
  description: string;
  /** Allowed values and the default, in words. */
  notes: string;
}

const MAX_DEPTH = 4;

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

export function stringOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function typeOf(schema: unknown, depth = 0): string {
  const { type, items, anyOf, oneOf, $ref } = fieldsOf(schema);
  if (depth > MAX_DEPTH) return 'any';
  if (type === 'array') return `list of ${typeOf(items, depth + 1)}`;
  const choices = [...itemsOf(anyOf), ...itemsOf(oneOf)].map((choice) => typeOf(choice, depth + 1));
  const names = [type, ...itemsOf(type), ...choices, stringOf($ref).split('/').at(-1)].map(stringOf).filter(Boolean);
  return [...new Set(names)].join(' or ') || 'any';
}

function notesOf(schema: Record<string, unknown>): string {
  const allowed = itemsOf(schema.enum).map((value) => JSON.stringify(value));
  return [
    allowed.length > 0 && `One of ${allowed.join(', ')}.`,
    'default' in schema && `Default ${JSON.stringify(schema.default)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Reads whatever a server sent as an input schema; a part of the wrong shape is left to the raw definition. */
export function parametersOf(schema: unknown, prefix = '', depth = 0): Parameter[] {
  if (depth > MAX_DEPTH) return [];
  const { properties, required } = fieldsOf(schema);
  const needed = new Set(itemsOf(required));
  return Object.entries(fieldsOf(properties)).flatMap(([name, value]) => {
    const property = fieldsOf(value);
    const path = prefix + name;
    return [
      {
        path,
        type: typeOf(property),
        required: needed.has(name),
        description: stringOf(property.description),
        notes: notesOf(property),
      },
      ...parametersOf(property, `${path}.`, depth + 1),
      ...parametersOf(property.items, `${path}[].`, depth + 1),
    ];
  });
}
