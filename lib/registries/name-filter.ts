import { RE2JS } from 're2js';

export interface NameFilter {
  include: string[];
  exclude: string[];
}

const WILDCARDS: Record<string, string> = { '*': '.*', '?': '.' };

/** RE2, because a pattern with many stars would make a backtracking engine hang on a long name. */
function matcherOf(patterns: string[]): (name: string) => boolean {
  const source = patterns.map((pattern) => [...pattern].map((sign) => WILDCARDS[sign] ?? RE2JS.quote(sign)).join(''));
  const expression = RE2JS.compile(source.join('|'), RE2JS.CASE_INSENSITIVE);
  return (name) => expression.matches(name);
}

/** A pattern covers the whole name, in any letter case, and `*` crosses slashes. */
export function filterOf({ include, exclude }: NameFilter): (name: string) => boolean {
  const isIncluded = include.length > 0 ? matcherOf(include) : () => true;
  const isExcluded = exclude.length > 0 ? matcherOf(exclude) : () => false;
  return (name) => isIncluded(name) && !isExcluded(name);
}
