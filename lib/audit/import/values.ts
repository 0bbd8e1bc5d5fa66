export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (parent, key) => (isFields(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}

/** The first of these keys that holds more than white space. */
export function textAt(value: unknown, ...keys: string[]): string | null {
  const found = keys.map((key) => valueAt(value, key)).find((text) => typeof text === 'string' && text.trim());
  return typeof found === 'string' ? found.trim() : null;
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  return keys.map((key) => valueAt(value, key)).find(Array.isArray) ?? [];
}

/** People leave the quotes off ports and switches. */
export function scalarText(value: unknown): string | null {
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : null;
}

/** Splits at the first separator; the second part is null when there is none. */
export function splitOnce(text: string, separator: string): [string, string | null] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, null] : [text.slice(0, at), text.slice(at + separator.length)];
}
