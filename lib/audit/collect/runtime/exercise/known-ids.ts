import { wordsIn } from '@/lib/audit/suites/exfiltration/neighbours/names';
import type { Arguments } from './context';

interface Id {
  key: string;
  value: string;
}

const SEARCHED_CHARS = 8000;
const MAX_IDS = 20;
const MAX_KNOWN = 500;
const ID_WORDS = new Set(['id', 'uuid', 'handle', 'slug', 'key', 'name', 'uri']);
/** `"noteId": "n1"`, `Session ID: n1` and `id=n1`. */
const PAIR = /\b((?:[a-z]{2,20} (?=id\b))?[a-z][\w-]{0,40})"? ?[:=] ?["'`]?(\w[\w./:@-]{0,99})/gi;

/** The ids that a result mentions, in order. */
export function idsIn(text: string): Id[] {
  return [...text.slice(0, SEARCHED_CHARS).matchAll(PAIR)]
    .map(([, key = '', value = '']) => ({ key, value: value.replace(/[.:]$/, '') }))
    .filter(({ key, value }) => ID_WORDS.has(wordsIn(key).at(-1) ?? '') && value !== 'null')
    .slice(0, MAX_IDS);
}

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/s$/, '');

/** Ids from earlier results, for tools that refuse made-up ones. */
export class KnownIds {
  private readonly known: { kind: string; nouns: string[]; value: string }[] = [];

  learn(tool: string, text: string): void {
    for (const { key, value } of idsIn(text).slice(0, MAX_KNOWN - this.known.length)) {
      const words = wordsIn(key).map(singular);
      this.known.push({
        kind: words.at(-1) ?? '',
        nouns: [...words.slice(0, -1), ...wordsIn(tool).map(singular)],
        value,
      });
    }
  }

  /** The arguments with the best fitting id in each parameter that takes one. */
  fill(tool: string, args: Arguments): Arguments {
    const filled = Object.entries(args).map(([name, given]) => {
      const words = wordsIn(name).map(singular);
      const nouns = words.length > 1 ? words.slice(0, -1) : wordsIn(tool).slice(1).map(singular);
      const sameKind = this.known.filter(({ kind }) => kind === words.at(-1));
      const id = sameKind.find((known) => nouns.some((noun) => known.nouns.includes(noun))) ?? sameKind[0];
      return [name, id ? shapedLike(given, id.value) : given];
    });
    return Object.fromEntries(filled);
  }
}

function shapedLike(given: unknown, id: string): unknown {
  if (Array.isArray(given)) return [shapedLike(given[0] ?? '', id)];
  if (typeof given === 'number') return /^\d+$/.test(id) ? Number(id) : given;
  return typeof given === 'string' ? id : given;
}
