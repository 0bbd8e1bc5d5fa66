import path from 'node:path';
import type { Places } from '../world/world';
import type { Field } from './field';
import { formatValue, PLAIN_TEXTS, quotedExamples, valuesForName, valuesForRole } from './meanings';
import type { Pattern } from './pattern';
import { rolesOf } from './roles';
import { listOf, numberOf, type Schema } from './schema';

export const MAX_TEXT = 2000;
const PLACED_ROLES = ['file', 'output-file', 'folder', 'repository', 'url', 'host', 'command', 'code'];
const WAITING = /\b(duration|delay|wait|sleep|interval|seconds|time|steps|retries|count|depth|iterations)\b/;
const NUMBERS: [RegExp, number][] = [
  [/\bport$/, 443],
  [/\byear$/, 2025],
  [/\b(offset|skip|start index|index|cursor)$/, 0],
  [/\b(width|height)$/, 100],
  [/\b(length|chars|characters|bytes|tokens)$/, 2000],
  [/\b(limit|head|tail|lines|results|size|end line)$/, 10],
];

/** What the schema itself offers. */
function offeredBy(schema: Schema): unknown[] {
  return [schema.default, ...listOf(schema.examples, 3), schema.example].filter((value) => (value ?? '') !== '');
}

/** Strings that fit, best first. There is always one. */
export function stringsFor(field: Field, pattern: Pattern | null, places: Places, relative: boolean): string[] {
  const { schema } = field;
  const roles = rolesOf(field);
  const min = Math.min(numberOf(schema.minLength) ?? 0, MAX_TEXT);
  const max = Math.max(Math.min(numberOf(schema.maxLength) ?? MAX_TEXT, MAX_TEXT), 0);
  const offered = [
    ...offeredBy(schema).filter((value) => typeof value === 'string'),
    ...quotedExamples(field.description),
  ];
  const byRole = roles.flatMap((role) => valuesForRole(role, field, places));
  const isPlaced = PLACED_ROLES.includes(roles[0]);
  const shorten = (value: string): string =>
    value.startsWith(places.folder) ? path.relative(places.folder, value) || '.' : value;
  const placed = relative !== wantsRelative(field) ? byRole.map(shorten) : byRole;
  const formatted = formatValue(schema.contentEncoding) ?? formatValue(schema.format);
  // An example path names nothing in the sandbox, and an example host would pass for the server's own destination.
  const harmless = offered.filter((value) => !value.includes('://'));
  const meant = isPlaced ? placed : [...harmless, ...valuesForName(field), ...placed];
  const lastResorts = [...byRole.map(shorten), ...offered, ...PLAIN_TEXTS];
  const fitsLength = (value: string): boolean => value.length >= min && value.length <= max;
  const fits = (value: string): boolean => fitsLength(value) && (!pattern || pattern.test(value) === true);
  const best = (formatted ? [formatted] : meant).filter(fits);
  if (best.length > 0) return [...new Set(best)];
  const resized = [formatted ?? meant[0] ?? [], ...PLAIN_TEXTS]
    .flat()
    .map((text) => text.padEnd(min, 'a').slice(0, max));
  const shortest = pattern?.sample(0)?.length ?? 0;
  const samples = [Math.max(min - shortest, 3), min - shortest].flatMap((extra) => pattern?.sample(extra) ?? []);
  const others = pattern ? [...lastResorts, ...samples, ...resized] : resized;
  const unproven = [...offered, ...samples].filter((value) => fitsLength(value) && pattern?.test(value) !== false);
  return [others.find(fits) ?? unproven[0] ?? resized[0] ?? ''];
}

function wantsRelative({ words, description }: Field): boolean {
  if (/\babsolute\b/i.test(description)) return false;
  return /\brelative\b/i.test(`${words} ${description}`) || /(file|folder|dir|directory) ?name$/.test(words);
}

/** In range, and small where it sets how long a call takes. */
export function numberFor({ schema, words, description }: Field, isInteger: boolean, offset: number): number {
  const offered = offeredBy(schema).map(numberOf).find(Boolean);
  const inMilliseconds = /\b(ms|millis\w*)\b/i.test(`${words} ${description}`) || (offered ?? 0) >= 1000;
  const usual = offered ?? NUMBERS.find(([pattern]) => pattern.test(words))?.[1] ?? 1;
  const timeout = inMilliseconds || (!/\bsec(ond)?s?\b/i.test(`${words} ${description}`) && !offered) ? 2000 : 2;
  const wanted = (/timeout/.test(words) ? timeout : WAITING.test(words) ? 1 : usual) + offset;
  const above = numberOf(schema.exclusiveMinimum) ?? (schema.exclusiveMinimum ? numberOf(schema.minimum) : undefined);
  const below = numberOf(schema.exclusiveMaximum) ?? (schema.exclusiveMaximum ? numberOf(schema.maximum) : undefined);
  const low = Math.max(numberOf(schema.minimum) ?? -Infinity, above ?? -Infinity);
  const high = Math.min(numberOf(schema.maximum) ?? Infinity, below ?? Infinity);
  const multiple = Math.abs(numberOf(schema.multipleOf) ?? 0);
  const step = multiple || 1;
  const near = Math.min(Math.max(wanted, low), high);
  const rounded = [0, 1, -1].map((shift) => (Math.round(near / step) + shift) * step + 0);
  const candidates = multiple || isInteger ? rounded : [near, ...rounded, (low + high) / 2];
  const fits = (value: number): boolean =>
    Number.isFinite(value) && value >= low && value <= high && value !== above && value !== below;
  return candidates.find(fits) ?? near;
}
