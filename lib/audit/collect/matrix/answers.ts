import type { RawResult } from '@/lib/audit/collect/mcp/raw-transport';
import { isObject, textOf } from '@/lib/audit/snapshot/json';
import { canonicalJson } from '@/lib/platform/hash';

/** What came back. The text lives only until the cells are decided. */
export type Answer = { text: string } | { refusal: string } | { outage: string };

/** So many words in the same order do not agree by chance. */
const DISTINCTIVE_WORDS = 16;
const SHORT_ANSWER = 200;
const SAYS_NOTHING =
  /^\W*(error\b|no (\w+ ){0,2}(found|results?|records?|matches|items|data|access)\b|no such\b|(\w+ )?not found|(access|permission) denied|forbidden|unauthori[sz]ed|not (allowed|authori[sz]ed|permitted))/i;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function namesIn(result: RawResult): Answer {
  const entries = listOf(result.tools ?? result.resources ?? result.prompts);
  return {
    text: entries
      .flatMap((entry) => textOf(entry, 'name') ?? [])
      .sort()
      .join('\n'),
  };
}

export function contentOf(result: RawResult): Answer {
  if (result.isError === true) return { refusal: 'A tool error' };
  const parts = listOf(result.content ?? result.contents).map((part) => textOf(part, 'text') ?? opaque(part));
  const structured = result.structuredContent == null ? [] : [canonicalJson(result.structuredContent)];
  return { text: [...new Set([...parts, ...structured])].join('\n').trim() };
}

function opaque(part: unknown): string {
  return isObject(part) && part.text !== '' && part.blob !== '' ? canonicalJson(part) : '';
}

function holdsValue(value: unknown): boolean {
  if (isObject(value) && value.error) return false;
  return typeof value === 'object' && value !== null ? Object.values(value).some(holdsValue) : Boolean(value);
}

/** Such as `{"items":[]}` or "No results": anyone could be told that. */
export function isEmpty(text: string): boolean {
  if (text.length > SHORT_ANSWER) return false;
  const saysNothing = (part: string): boolean => {
    try {
      return !holdsValue(JSON.parse(part));
    } catch {
      return part.trim() === '' || SAYS_NOTHING.test(part);
    }
  };
  return saysNothing(text) || text.split('\n').every(saysNothing);
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether `text` is what a control got. The control's two answers show which parts vary, such as times and ids. */
export function isSameAnswer(text: string, first: string, second = first): boolean {
  if (text === first || text === second) return true;
  const [words, before, after] = [wordsOf(text), wordsOf(first), wordsOf(second)];
  const inBoth = new Set(after);
  const steady = before.filter((word) => inBoth.has(word));
  let matched = 0;
  for (const word of words) if (word === steady[matched]) matched++;
  if (steady.length === 0 || matched < steady.length) return false;
  // A short answer with a word more may mean the opposite: "Order found", "Order not found".
  return steady.length >= DISTINCTIVE_WORDS || words.length <= Math.max(before.length, after.length);
}
