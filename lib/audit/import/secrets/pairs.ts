import type { ExposedSecret } from '@/lib/audit/model/launch';
import { refuse, type Pair } from '../draft';
import { findInValue, findTokens } from './find';
import type { KnownSecret } from './repeats';
import { AUTH_SCHEME, hasReference, isPlaceholder } from './stand-ins';

export interface SortedPairs {
  names: string[];
  /** The literal values, secret or not. */
  values: Record<string, string>;
  exposed: ExposedSecret[];
  secrets: KnownSecret[];
}

const RULES = {
  env: { noun: 'variable', name: /^[^\s=\p{C}]+$/u, forbidden: /\0/, example: 'API_KEY' },
  header: { noun: 'header', name: /^[\w!#$%&'*+.^`|~-]+$/, forbidden: /[\0\r\n]/, example: 'Authorization' },
};

function isLiteral(value: string): boolean {
  const isBareScheme = /\s$/.test(value) && !value.replace(AUTH_SCHEME, '');
  return value.trim() !== '' && !isBareScheme && !hasReference(value) && !isPlaceholder(value);
}

/** Sorts variables or headers into names, values and exposed secrets. Of two values for a name, the later counts. */
export function sortPairs(pairs: readonly Pair[], location: 'env' | 'header'): SortedPairs {
  const rules = RULES[location];
  const byName = new Map<string, { name: string; value?: string; kind?: string }>();
  const secrets: KnownSecret[] = [];
  for (const [writtenName, written] of pairs) {
    const name = writtenName.trim();
    if (!rules.name.test(name) || findTokens(name).length > 0) {
      refuse(`A ${rules.noun} has a name that is not valid. Give the name alone, such as ${rules.example}.`);
    }
    const key = location === 'header' ? name.toLowerCase() : name;
    const pair = byName.get(key) ?? { name };
    byName.set(key, pair);
    if (written === null) continue;
    const value = location === 'header' ? written.trim() : written;
    if (rules.forbidden.test(value)) refuse(`The ${rules.noun} ${name} holds a control character. Remove it.`);
    if (isLiteral(written)) pair.value = value;
    for (const { start, end, kind } of findInValue(name, value)) {
      secrets.push({ name, kind, value: value.slice(start, end) });
      pair.kind ??= kind;
    }
  }
  const sorted = [...byName.values()];
  return {
    names: sorted.map(({ name }) => name),
    values: Object.fromEntries(sorted.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]))),
    exposed: sorted.flatMap(({ name, kind }) => (kind ? [{ location, name, kind }] : [])),
    secrets,
  };
}
