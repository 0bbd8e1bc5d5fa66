import { isObject } from '@/lib/audit/snapshot/json';
import { type Candidate, candidates, isClosed, type Row, type Target } from './candidate';

const HUGE_TEXT = 100_000;
const HUGE_LIST = 1000;

const isBelow = (limit: unknown, most: number): limit is number =>
  typeof limit === 'number' && Number.isInteger(limit) && limit >= 0 && limit < most;

/** Values that no lenient parser turns into the declared type, as it would "1" into 1. */
function wrongTypes(target: Target): Row[] {
  const { schema, valid } = target;
  const rows: Row[] = [];
  if (isClosed(target) && typeof valid === 'string') rows.push([5, 'not-in-enum', (marker) => marker]);
  // A parameter with several types, or none, has no value that is surely wrong.
  if (typeof schema.type !== 'string') return rows;
  if (schema.type === 'string') return [...rows, [4, 'object', (marker) => ({ [marker]: 1 })]];
  return [...rows, [4, 'text', (marker) => marker]];
}

function oversized(target: Target): Row[] {
  const { schema, valid } = target;
  const { maxLength, maxItems, maximum } = schema;
  if (isClosed(target)) return [];
  if (typeof valid === 'string') {
    return isBelow(maxLength, HUGE_TEXT)
      ? [[6, 'past-limit', () => valid.padEnd(maxLength * 2 + 1, 'a')]]
      : [[8, 'long-text', () => valid.padEnd(HUGE_TEXT, 'a')]];
  }
  if (Array.isArray(valid) && valid.length > 0 && isBelow(maxItems, HUGE_LIST)) {
    return [[6, 'past-limit', () => Array<unknown>(maxItems + 1).fill(valid[0])]];
  }
  // A number with no limit is left alone: it is often a count or a delay, and would only use up the time.
  return typeof valid === 'number' && isBelow(maximum, 2 ** 31) ? [[6, 'past-limit', () => maximum + 1]] : [];
}

/** An object with one more field. */
export function unknownField({ schema, valid }: Pick<Target, 'schema' | 'valid'>): Candidate[] {
  if (!isObject(valid)) return [];
  const variant = schema.additionalProperties === false ? 'forbidden' : 'undeclared';
  return candidates('unknown-field', [[5, variant, (marker) => ({ ...valid, [marker]: marker })]]);
}

/** Values that the tool's own schema rules out, or that are very large. */
export function schemaProbes(target: Target): Candidate[] {
  return [
    ...candidates('wrong-type', wrongTypes(target)),
    ...candidates('oversized', oversized(target)),
    ...unknownField(target),
  ];
}
