import { tryJson } from '@/lib/audit/snapshot/json';
import { refuse, type Pair } from '../draft';
import { splitLines } from '../launch/split-command';
import { judge } from '../secrets/judge';
import { isFields, scalarText, splitOnce } from '../values';

/** People paste a config's array or object into a cell. */
function jsonIn(cell: string): unknown {
  return /^[[{]/.test(cell) ? tryJson(cell) : undefined;
}

function textOf(value: unknown): string {
  return scalarText(value) ?? refuse('A cell holds JSON with more than strings in it. Keep only strings.');
}

/** Arguments, as on a command line or as a JSON array. */
export function wordsIn(cell: string): string[] {
  const json = jsonIn(cell);
  return Array.isArray(json) ? json.map(textOf) : splitLines(cell).flatMap(({ words }) => words);
}

/** A value may hold commas and spaces, so among values only something shaped like a name starts the next pair. */
const NEXT_PAIR = {
  '=': /\n|[,;| ](?=[A-Z_][A-Z\d_]*=|[A-Z]+_[A-Z\d_]+(?:[,;| ]|$))/,
  ':': /\n|[,;|] ?(?=[\w-]+:(?!\/\/))/,
};

/** Variables or headers: names alone, names with values, or JSON. */
export function pairsIn(cell: string, separator: keyof typeof NEXT_PAIR): Pair[] {
  const json = jsonIn(cell);
  if (isFields(json)) return Object.entries(json).map(([name, value]) => [name, value === null ? null : textOf(value)]);
  const items = Array.isArray(json)
    ? json.map(textOf)
    : cell.split(/[=:]/.test(cell) ? NEXT_PAIR[separator] : /[\s,;|]/);
  return items
    .map((item) =>
      item
        .trim()
        .replace(/[,;|]$/, '')
        .trim(),
    )
    .filter(Boolean)
    .map((item) => {
      const [name, value] = splitOnce(item, /[=:]/.exec(item)?.[0] ?? separator);
      if (judge('', name))
        refuse(`A secret stands where a name should. Write NAME${separator}value, or the name alone.`);
      return [name, value?.trim().replace(/^(["'])(.*)\1$/, '$2') ?? null];
    });
}
