import type { Change } from '@/lib/audit/model/change';
import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import { isObject } from '@/lib/audit/snapshot/json';
import { normalise } from '@/lib/audit/snapshot/normalise';
import { shorten } from '@/lib/audit/text/shorten';
import { canonicalJson } from '@/lib/platform/hash';

/** One reason to give a change a grade. Drift alone is never critical: it shows a difference, not an intent. */
export interface Grade {
  severity: Exclude<Severity, 'critical'>;
  why: string;
}

export const low = (why: string): Grade => ({ severity: 'low', why });
export const medium = (why: string): Grade => ({ severity: 'medium', why });
export const high = (why: string): Grade => ({ severity: 'high', why });

export function quoted(name: string): string {
  return `"${shorten(name.replace(/\s+/g, ' '), 80)}"`;
}

const LISTED = 5;

export function quotedList(names: readonly string[]): string {
  const more = names.length > LISTED ? ` and ${names.length - LISTED} more` : '';
  return `${names.slice(0, LISTED).map(quoted).join(', ')}${more}`;
}

export function differs(before: unknown, after: unknown): boolean {
  // In an object, so that an absent value differs from null.
  return before !== after && canonicalJson({ value: before }) !== canonicalJson({ value: after });
}

/** An object under such a name is no wording: it is the schema of a parameter called `title` or `description`. */
export function withoutWording(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutWording);
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(
    ([key, member]) => isObject(member) || !['description', 'title'].includes(key),
  );
  return Object.fromEntries(members.map(([key, member]) => [key, withoutWording(member)]));
}

function shown(value: unknown): string | null {
  if (value === undefined) return null;
  return typeof value === 'string' ? value : JSON.stringify(normalise(value), null, 2);
}

interface Difference {
  area: Change['area'];
  tool?: string;
  /** Undefined on the side that lacks it. */
  before: unknown;
  after: unknown;
  /** What happened, without the reason for its grade. */
  what: string;
  /** The gravest reason grades the change; among equals, the first. */
  grades: Grade[];
}

export function changeOf({ area, tool, before, after, what, grades }: Difference): Change {
  const [gravest = medium('')] = grades.toSorted(bySeverity);
  return {
    area,
    kind: kindOf(before, after),
    tool: tool ?? null,
    severity: gravest.severity,
    summary: gravest.why ? `${what}: ${gravest.why}.` : `${what}.`,
    before: shown(before),
    after: shown(after),
  };
}

export function kindOf(before: unknown, after: unknown): Change['kind'] {
  if (before === undefined) return 'added';
  return after === undefined ? 'removed' : 'changed';
}
