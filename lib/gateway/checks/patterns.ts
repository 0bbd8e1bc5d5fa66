import { RE2JS } from 're2js';

const MAX_PROGRAM_SIZE = 5000;
const MAX_CACHED = 2000;
const MAX_VALUE = 4096;

const cache = new Map<string, RE2JS | null>();

/** Null for a pattern that cannot be matched quickly in linear time. */
export function linearPattern(source: string): RE2JS | null {
  try {
    const program = RE2JS.compile(RE2JS.translateRegExp(source));
    return program.programSize() <= MAX_PROGRAM_SIZE ? program : null;
  } catch {
    return null;
  }
}

/** An entry between slashes is a regular expression. In any other, `*` stands for letters, digits, `_` and `-`. */
export function patternOfEntry(entry: string): RE2JS | null {
  if (!cache.has(entry)) {
    if (cache.size >= MAX_CACHED) cache.clear();
    const literal = (part: string): string => part.replace(/[\\^$.|?+()[\]{}]/g, '\\$&');
    cache.set(entry, linearPattern(/^\/(.+)\/$/s.exec(entry)?.[1] ?? entry.split('*').map(literal).join('[\\w-]*')));
  }
  return cache.get(entry) ?? null;
}

export function isListedValue(value: string, entries: readonly string[]): boolean {
  if (value.length > MAX_VALUE) return false;
  return entries.some((entry) =>
    /\*|^\/.+\/$/s.test(entry) ? (patternOfEntry(entry)?.matches(value) ?? false) : entry === value,
  );
}

/** Every word that starts with a dash must be listed, with its `=value` if it has one. Nothing is for a shell to read. */
export function hasOnlyListedOptions(value: string, entries: readonly string[]): boolean {
  if (entries.includes(value)) return true;
  if (/[;&|<>`$(){}\\\p{Cc}]/u.test(value)) return false;
  const words = value.replace(/["']/g, '').split(/\s+/);
  return words.every((word) => !word.normalize('NFKC').startsWith('-') || isListedValue(word, entries));
}
