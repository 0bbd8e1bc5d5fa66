import type { FindingDraft, FindingEvidence } from '@/lib/audit/model/rule';
import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import { characterStart, shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import { type Item, type Passage, passagesOf } from './strings';

/** A suspect stretch of one string. */
export interface Signal {
  /** What the text does, to follow "It": "hides text in tag characters". */
  does: string;
  severity: Severity;
  start: number;
  end: number;
  revealed?: string;
}

/** `entry` is the whole tool, prompt or resource that the text stands in. */
export type Detector = (text: string, pointer: string, entry: unknown) => Signal[];
export type Hit = Signal & Passage;

const MAX_SPANS = 8;
const MAX_MARKED = 1200;
const CONTEXT = 400;

/** Worst first. */
export function hitsIn(values: readonly unknown[], pointer: string, detect: Detector): Hit[] {
  const hits: Hit[] = [];
  for (const value of values) {
    for (const passage of passagesOf(value, pointer)) {
      for (const signal of detect(passage.text, passage.pointer, value)) hits.push({ ...passage, ...signal });
    }
  }
  return hits.sort(bySeverity);
}

function spanOf({ pointer, text, start, end, revealed }: Hit): NonNullable<FindingEvidence['spans']>[number] {
  const markedEnd = characterStart(text, Math.min(end, start + MAX_MARKED));
  const from = characterStart(text, Math.max(0, start - CONTEXT));
  const to = characterStart(text, Math.min(text.length, markedEnd + CONTEXT));
  const span = { pointer, text: text.slice(from, to), start: start - from, end: markedEnd - from };
  return revealed ? { ...span, revealed: shorten(revealed, MAX_MARKED) } : span;
}

const listed = new Intl.ListFormat('en-GB');

/** At most one finding per item, however many of its strings are suspect. */
export function findingsFor(
  items: readonly Item[],
  detect: Detector,
  grade: (hits: Hit[]) => Pick<FindingDraft, 'severity' | 'confidence'>,
): FindingDraft[] {
  return items.flatMap(({ subject, tool, label, pointer, values }) => {
    const hits = hitsIn(values, pointer, detect);
    if (hits.length === 0) return [];
    // One sentence may do several things, and is shown once.
    const places = new Map(hits.map((hit) => [`${hit.start} ${hit.end} ${Boolean(hit.revealed)} ${hit.pointer}`, hit]));
    const spans = [...places.values()].slice(0, MAX_SPANS).map(spanOf);
    const texts = [...new Set(hits.map((hit) => hit.text))];
    const showsAll = texts.every((text) => spans.some((span) => span.text === text));
    // Triage lasts while evidence is unchanged, so evidence has to change with the text that it leaves out.
    const evidence = showsAll ? { spans } : { spans, facts: { 'Digest of the whole text': digestOf(texts) } };
    const message = `${label} ${listed.format(new Set(hits.map((hit) => hit.does)))}.`;
    return [{ subject, tool, ...grade(hits), message, evidence }];
  });
}
