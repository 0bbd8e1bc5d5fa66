import type { Pair } from '../draft';
import { splitOnce } from '../values';

export interface Flags {
  flags: Pair[];
  /** From the first word that is neither a flag nor a flag's value. */
  rest: string[];
}

export function flagSet(flags: string): ReadonlySet<string> {
  return new Set(flags.trim().split(/\s+/));
}

/** Reads the flags at the start of `words`, up to and including a `--`. */
export function readFlags(words: readonly string[], takesValue: ReadonlySet<string>): Flags {
  const flags: Pair[] = [];
  let at = 0;
  while (words[at]?.startsWith('-')) {
    const [name, value] = splitOnce(words[at++] ?? '', '=');
    if (name === '--') break;
    flags.push([name, value ?? (takesValue.has(name) ? (words[at++] ?? null) : null)]);
  }
  return { flags, rest: words.slice(at) };
}

export function valuesOf(flags: readonly Pair[], ...names: string[]): string[] {
  return flags.flatMap(([name, value]) => (names.includes(name) && value !== null ? [value] : []));
}

export function wordsOf(flags: readonly Pair[]): string[] {
  return flags.flat().filter((word) => word !== null);
}

/** Warns of launcher flags that change what is installed or run, which an audit does not follow. */
export function ignoredFlagWarnings(flags: readonly Pair[], significant: ReadonlySet<string>): string[] {
  const names = [...new Set(flags.map(([name]) => name).filter((name) => significant.has(name)))];
  if (names.length === 0) return [];
  return [`The audit does not use ${names.join(', ')}: it takes the package alone, from its own configured registry.`];
}
