import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';

interface Walk {
  root: JsonObject;
  matches(pattern: string, key: string): boolean;
}

export interface UnknownField {
  /** A JSON pointer to the object that has it. */
  at: string;
  known: string[];
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);

function resolve(root: JsonObject, ref: unknown): unknown {
  if (typeof ref !== 'string') return undefined;
  const steps = ref.split('/').slice(1);
  return steps.reduce<unknown>((node, step) => {
    const key = decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~');
    return Array.isArray(node) ? node[Number(key)] : memberOf(node, key);
  }, root);
}

/** Whether an alternative could be the one that the value takes, by its type, required fields and tags. */
function fits(schema: unknown, value: object): boolean {
  if (!isObject(schema)) return schema === true;
  if (schema.type && ![schema.type].flat().includes(Array.isArray(value) ? 'array' : 'object')) return false;
  if (!isObject(value)) return true;
  const isOtherTag = ([key, inner]: [string, unknown]): boolean => {
    const tags = isObject(inner) && 'const' in inner ? [inner.const] : memberOf(inner, 'enum');
    return Array.isArray(tags) && typeof value[key] === 'string' && !tags.includes(value[key]);
  };
  const isComplete = listOf(schema.required).every((key) => Object.hasOwn(value, String(key)));
  return isComplete && !entriesOf(schema.properties).some(isOtherTag);
}

/** All the schemas that speak of one value. `free` if an alternative takes any object. */
function applying(start: unknown[], value: object, root: JsonObject): { schemas: JsonObject[]; free: boolean } {
  const found = new Set(start.filter(isObject));
  let free = false;
  for (const schema of found) {
    const alternatives = [...listOf(schema.anyOf), ...listOf(schema.oneOf)].filter(
      (one) => fits(one, value) && fits(resolve(root, memberOf(one, '$ref')) ?? true, value),
    );
    const describes = (one: unknown): boolean =>
      ['properties', 'required', '$ref', 'allOf', 'anyOf', 'oneOf'].some((key) => memberOf(one, key) !== undefined);
    free ||= !schema.properties && !alternatives.every(describes);
    const dependent = [...entriesOf(schema.dependentSchemas), ...entriesOf(schema.dependencies)]
      .filter(([key]) => Object.hasOwn(value, key))
      .map(([, inner]) => inner);
    const others = [resolve(root, schema.$ref), schema.then, schema.else, ...listOf(schema.allOf), ...dependent];
    for (const other of [...others, ...alternatives]) if (isObject(other)) found.add(other);
  }
  return { schemas: [...found], free };
}

function inValue(value: unknown, start: unknown[], at: string, walk: Walk): UnknownField | null {
  if (typeof value !== 'object' || value === null) return null;
  const { schemas, free } = applying(start, value, walk.root);
  if (schemas.length === 0 || free) return null;
  const isList = Array.isArray(value);
  const known = schemas.flatMap(({ properties }) => entriesOf(properties).map(([key]) => key));
  // Below the top, generators write empty `properties` for an object of any shape.
  const lists = known.length > 0 || (at === '' && schemas.some(({ properties }) => properties));
  const more = schemas.flatMap((schema) => [schema.additionalProperties, schema.unevaluatedProperties]).filter(Boolean);

  for (const [key, member] of Object.entries(value)) {
    const own = schemas.flatMap((schema): unknown[] => {
      if (isList) {
        const tuple = listOf(schema.prefixItems ?? schema.items);
        return [tuple[Number(key)] ?? (Array.isArray(schema.items) ? schema.additionalItems : schema.items)];
      }
      const byPattern = entriesOf(schema.patternProperties).filter(([pattern]) => walk.matches(pattern, key));
      return [memberOf(schema.properties, key) ?? [], byPattern.map(([, inner]) => inner)].flat();
    });
    const isUnknown = own.length === 0 && !schemas.some(({ required }) => listOf(required).includes(key));
    if (lists && isUnknown && more.length === 0) return { at, known: [...new Set(known)] };
    const inner = inValue(member, own.length > 0 ? own : more, `${at}/${key}`, walk);
    if (inner) return inner;
  }
  return null;
}

/**
 * The first object with a field that its schema neither lists nor makes room for. It is a walk of its own, since adding
 * `additionalProperties: false` would break `allOf` and turn `not` round.
 */
export function findUnknownField(value: unknown, root: JsonObject, matches: Walk['matches']): UnknownField | null {
  return inValue(value, [root], '', { root, matches });
}
