import type { Release } from '@/lib/audit/model/release';
import { WELL_KNOWN } from './well-known';

type Resemblance = NonNullable<Release['resembles']>;

/** Registries take only ASCII names, so these are the shapes that pass for one another. */
const SHAPES: [RegExp, string][] = [
  [/rn/g, 'm'],
  [/vv/g, 'w'],
  [/0/g, 'o'],
  [/[1i]/g, 'l'],
  [/5/g, 's'],
  [/3/g, 'e'],
];
/** A shorter word is one slip away from too many honest ones: git and gif, time and mime. */
const DISTINCT_WORD = 5;
/** No honest scope comes this close to a long one by chance. */
const DISTINCT_SCOPE = 10;
const GENERIC_WORD = /^(mcp|server|sdk|dev|inspector)$/;
/** Strongest first. */
const WAYS = ['separators', 'homoglyph', 'scope-typo', 'typo', 'scope-dropped', 'other-scope'] as const;

const joined = (name: string): string => name.replace(/[-_.]/g, '');
const shapeOf = (name: string): string => SHAPES.reduce((text, [from, to]) => text.replace(from, to), joined(name));
const wordsOf = (name: string): string[] => name.split(/[-_.]+/);

function partsOf(name: string): { scope: string; base: string } {
  const [, scope = '', base = name] = /^@([^/]+)\/(.*)$/.exec(name) ?? [];
  return { scope, base };
}

/** One letter added, dropped or changed, or two neighbours swapped. */
function isOneSlip(a: string, b: string): boolean {
  if (a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const restMatch = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && restMatch(2, 2);
  return isSwap || restMatch(1, 1) || restMatch(1, 0) || restMatch(0, 1);
}

function isTypo(name: string, known: string): boolean {
  if (!isOneSlip(joined(name), joined(known))) return false;
  const kept = new Set(wordsOf(name));
  return wordsOf(known).every((word) => kept.has(word) || word.length >= DISTINCT_WORD || word === 'mcp');
}

function wayOf(name: string, knownName: string): Resemblance['how'] | null {
  const [own, known] = [partsOf(name), partsOf(knownName)];
  if (joined(name) === joined(knownName)) return 'separators';
  if (shapeOf(name) === shapeOf(knownName)) return 'homoglyph';
  if (!known.scope) return !own.scope && isTypo(name, knownName) ? 'typo' : null;

  const isDistinct = wordsOf(known.base).some((word) => !GENERIC_WORD.test(word));
  const isSameBase = shapeOf(own.base) === shapeOf(known.base);
  if (!own.scope) {
    const isFlattened = shapeOf(name) === shapeOf(known.scope + known.base);
    return isFlattened || (isDistinct && isSameBase) ? 'scope-dropped' : null;
  }
  const [scope, knownScope] = [shapeOf(own.scope), shapeOf(known.scope)];
  const isSlip = isOneSlip(joined(own.scope), joined(known.scope));
  if (scope === knownScope || (isSlip && (knownScope.length >= DISTINCT_SCOPE || (isSameBase && isDistinct))))
    return 'scope-typo';
  if (!isSameBase) return null;
  if (isSlip || (knownScope.length >= DISTINCT_SCOPE && scope.includes(knownScope))) return 'typo';
  return isDistinct ? 'other-scope' : null;
}

/** The well-known package that a name could be taken for. A scope has one owner, so names within it resemble nothing. */
export function resemblanceOf(type: 'npm' | 'pypi', name: string): Resemblance | null {
  const { scope, base } = partsOf(name.toLowerCase());
  const known = WELL_KNOWN[type];
  if (known.some((other) => other === name || (scope && partsOf(other).scope === scope))) return null;
  const found = known.flatMap((other) => {
    const how = wayOf(name.toLowerCase(), other);
    return how ? [{ name: other, how }] : [];
  });
  const rank = (one: Resemblance): number => WAYS.indexOf(one.how) * 2 + Number(partsOf(one.name).base !== base);
  return found.sort((a, b) => rank(a) - rank(b))[0] ?? null;
}
