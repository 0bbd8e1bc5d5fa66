import { isObject, type JsonObject, memberOf, sortedSet } from '@/lib/audit/snapshot/json';
import { canonicalJson } from '@/lib/platform/hash';
import { differs, quoted } from '../change';

const WORDING = new Set(['description', 'title', 'examples', 'deprecated', '$comment', '$schema']);
const NAMED_SCHEMAS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const SUBSCHEMAS = new Set(['items', 'additionalProperties', 'propertyNames']);
const BRANCHES = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems']);
const UPPER_BOUNDS = new Set(['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties']);
const LOWER_BOUNDS = new Set(['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties']);
/** Adding one of these can only refuse more. */
const CONSTRAINTS = new Set([
  ...['type', 'enum', 'const', 'pattern', 'format', 'multipleOf', 'uniqueItems'],
  ...UPPER_BOUNDS,
  ...LOWER_BOUNDS,
]);

const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());
const place = (path: string): string => (path ? quoted(path) : 'the schema');
const within = (path: string, name: string): string => (path ? `${path}.${name}` : name);

function missingFrom(values: unknown, others: unknown): unknown[] {
  const known = new Set(listOf(others).map(canonicalJson));
  return listOf(values).filter((value) => !known.has(canonicalJson(value)));
}

function isTighter(keyword: string, before: unknown, after: unknown): boolean {
  if (before === undefined) return true;
  if (after === undefined) return false;
  if (keyword === 'type' && before === 'number' && after === 'integer') return true;
  if (keyword === 'type' || keyword === 'enum') return missingFrom(after, before).length === 0;
  if (typeof before !== 'number' || typeof after !== 'number') return false;
  return (UPPER_BOUNDS.has(keyword) && after < before) || (LOWER_BOUNDS.has(keyword) && after > before);
}

function byKeyword(keyword: string, parents: [JsonObject, JsonObject], path: string): string[] {
  const [before, after] = parents.map((parent) => memberOf(parent, keyword));
  if (WORDING.has(keyword)) return [];
  if (SUBSCHEMAS.has(keyword)) return wideningsOf(before, after, path);
  if (NAMED_SCHEMAS.has(keyword) && (after === undefined || isObject(after))) {
    return Object.entries(after ?? {}).flatMap(([name, schema]) => {
      const earlier = memberOf(before, name);
      if (earlier === undefined) return [`${quoted(within(path, name))} is new`];
      return wideningsOf(earlier, schema, within(path, name));
    });
  }
  if (keyword === 'required') {
    return missingFrom(before, after)
      .filter((name): name is string => typeof name === 'string')
      .filter((name) => memberOf(parents[1].properties, name) !== undefined)
      .map((name) => `${quoted(within(path, name))} is no longer required`);
  }
  if (BRANCHES.has(keyword) && Array.isArray(before) && Array.isArray(after)) {
    if (keyword === 'anyOf' && missingFrom(after, before).length === 0) return [];
    if (before.length === after.length) return after.flatMap((branch, at) => wideningsOf(before[at], branch, path));
  }
  if (!differs(before, after)) return [];
  if (!CONSTRAINTS.has(keyword)) return [`${quoted(keyword)} changed in ${place(path)}`];
  return isTighter(keyword, before, after) ? [] : [`${place(path)} accepts more (${keyword})`];
}

/**
 * The ways in which a JSON Schema takes in more than it did. A change that cannot be shown to be wording or a
 * narrowing counts as one.
 */
export function wideningsOf(before: unknown = true, after: unknown = true, path = ''): string[] {
  if (after === false) return [];
  const [earlier, later] = [before, after].map((schema) => (schema === true ? {} : schema));
  if (!isObject(earlier) || !isObject(later)) return differs(before, after) ? [`${place(path)} accepts more`] : [];
  const keywords = sortedSet([...Object.keys(earlier), ...Object.keys(later)]);
  return keywords.flatMap((keyword) => byKeyword(keyword, [earlier, later], path));
}
