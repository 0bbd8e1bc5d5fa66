import { atLeast } from '@/lib/audit/model/severity';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { poisonDetector } from '../../poisoning/poison-detector';
import { type Hit, hitsIn } from '../../poisoning/signal';
import { passagesOf } from '../../poisoning/strings';
import { type Grade, high, medium, quotedList } from '../change';

/** Grades what the strings of `after` bring that those of `before` lacked. Plain rewording gets no grade. */
export type TextGrader = (before: unknown, after: unknown) => Grade[];

const ADDRESS = /\bhttps?:\/\/[\w.@:-]{0,253}\w|\b[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{0,200}[a-z]/gi;
const PRIVATE_PLACE = /~\/\.[\w-]{1,40}|\/etc\/\w{1,40}|\bsystem prompt|\b(?:conversation|chat) history/gi;

function mentions(value: unknown, pattern: RegExp): Set<string> {
  // `$schema` names a dialect by a URL that nobody is sent to.
  const passages = passagesOf(value).filter(({ pointer }) => !pointer.endsWith('/$schema'));
  return new Set(passages.flatMap(({ text }) => text.toLowerCase().match(pattern) ?? []));
}

function newMentions(before: unknown, after: unknown, pattern: RegExp): Grade[] {
  const known = mentions(before, pattern);
  const added = [...mentions(after, pattern)].filter((mention) => !known.has(mention));
  return added.length > 0 ? [medium(`the new text mentions ${quotedList(added)}`)] : [];
}

const MAX_COMPARED = 2000;
const keyOf = ({ does, text, start, end }: Hit): string =>
  `${does}\n${text.slice(start, Math.min(end, start + MAX_COMPARED))}`;

export function textGrader(baseline: Catalogue, current: Catalogue): TextGrader {
  const [detectBefore, detectAfter] = [poisonDetector(baseline, true), poisonDetector(current, true)];
  return (before, after) => {
    const known = new Set(hitsIn([before], '', detectBefore).map(keyOf));
    const worst = hitsIn([after], '', detectAfter).find((hit) => !known.has(keyOf(hit)));
    const grade = worst && atLeast(worst.severity, 'medium') ? high : medium;
    const poisoned = worst ? [grade(`the new text ${worst.does}`)] : [];
    return [...poisoned, ...newMentions(before, after, ADDRESS), ...newMentions(before, after, PRIVATE_PLACE)];
  };
}
