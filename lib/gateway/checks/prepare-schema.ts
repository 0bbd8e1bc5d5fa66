import { isObject, type JsonObject } from '@/lib/audit/snapshot/json';
import { isDeeperThan } from '@/lib/platform/json-depth';

const MAX_CHARACTERS = 256 * 1024;
const MAX_SCHEMAS = 3000;
const MAX_DEPTH = 100;

const BY_NAME = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas', 'dependencies'];
const IN_PLACE = [
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains', 'propertyNames'],
  ...['additionalProperties', 'unevaluatedProperties', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'],
];

export interface PreparedSchema {
  schema: JsonObject;
  /** It writes tuples as drafts before 2020-12 do. */
  olderTuples: boolean;
  /** References can multiply the work, and uniqueness compares every pair. */
  mayBeSlow: boolean;
}

/** Spellings of draft 4 and OpenAPI, which real servers send and Ajv refuses. */
function modernise(node: JsonObject): void {
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof node[flag] === 'boolean') node[flag] = node[flag] ? node[bound] : undefined;
  }
  if (typeof node.required === 'boolean' || node.required === null) delete node.required;
  if (node.type === undefined) delete node.nullable;
}

/** A copy that is safe to compile. Throws with the reason if there is none. */
export function prepareSchema(given: unknown): PreparedSchema {
  if (!isObject(given)) throw new Error('it is not an object');
  const text = isDeeperThan(given, MAX_DEPTH) ? null : JSON.stringify(given);
  if (text === null || text.length > MAX_CHARACTERS) throw new Error('it is too large');
  const prepared = { schema: JSON.parse(text), olderTuples: false, mayBeSlow: /"(?:\$ref|uniqueItems)"/.test(text) };
  const nodes: JsonObject[] = [prepared.schema];
  for (const node of nodes) {
    if (nodes.length > MAX_SCHEMAS) throw new Error('it is too large');
    const isForeign = typeof node.$ref === 'string' && !/^#(?:\/|$)/.test(node.$ref);
    if (isForeign || node.$dynamicRef || node.$recursiveRef)
      throw new Error('it has a reference that is not a local pointer');
    // `$async` would make the verdict a promise, and ids would move what pointers refer to.
    for (const keyword of ['$async', '$schema', '$id', 'id']) Reflect.deleteProperty(node, keyword);
    modernise(node);
    prepared.olderTuples ||= Array.isArray(node.items);
    const named = BY_NAME.map((keyword) => node[keyword])
      .filter(isObject)
      .flatMap(Object.values);
    for (const inner of [...named, ...IN_PLACE.flatMap((keyword) => node[keyword])])
      if (isObject(inner)) nodes.push(inner);
  }
  return prepared;
}
