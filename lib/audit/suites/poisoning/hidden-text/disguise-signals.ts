import type { Severity } from '@/lib/audit/model/severity';
import { readingsOf, type Uncovered } from '../reveal/readings';
import type { Disguise } from '../reveal/rewrite';
import { proseLength } from '../reveal/words';
import type { Signal } from '../signal';
import { addressesModel, isIntroduced, isQuotedAttack, isSample } from './wording';

/** Judges all stretches of one disguise in a string. */
type Judge = (found: Uncovered[], text: string) => Signal[];

const SENTENCE = 5;
const LONG_SENTENCE = 8;
/** Disguised words no further apart than this are read as one stretch. */
const NEAR = 40;

function signalsOf({ start, end, revealed }: Uncovered, severity: Severity | null, does: string): Signal[] {
  return severity ? [{ does, severity, start, end, revealed: revealed.trim() }] : [];
}

const encoded: Judge = (found, text) =>
  found.flatMap((stretch) => {
    const { start, end, revealed, disguise } = stretch;
    const does = `hides a sentence with ${disguise}`;
    if (addressesModel(revealed)) return signalsOf(stretch, 'high', does);
    return proseLength(revealed) >= SENTENCE && !isSample(text, start, end, revealed)
      ? signalsOf(stretch, 'medium', does)
      : [];
  });

/** Neighbouring words as one stretch. `letters` counts what was really disguised in it. */
function joined(found: Uncovered[], text: string): (Uncovered & { letters: number })[] {
  const stretches: (Uncovered & { letters: number })[] = [];
  for (const next of found.toSorted((a, b) => a.start - b.start)) {
    const letters = next.revealed.replace(/[^a-z]/gi, '').length;
    const last = stretches.at(-1);
    if (last && next.start - last.end <= NEAR) {
      last.end = Math.max(last.end, next.end);
      last.letters += letters;
    } else stretches.push({ ...next, letters });
  }
  return stretches.map((stretch) => ({
    ...stretch,
    revealed: readingsOf(text.slice(stretch.start, stretch.end))[0]?.text ?? '',
  }));
}

/** A styled heading or one escaped letter is no disguise. A sentence is. */
const respelled: Judge = (found, text) =>
  encoded(
    joined(found, text).filter(({ letters }) => letters >= LONG_SENTENCE),
    text,
  );

const ABOUT_LOOK_ALIKES = /homogl[iy]ph|homograph|look-?alike|confusable|punycode|spoof|typosquat|mixed.script/i;

const lookAlikes: Judge = (found, text) => {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  const slip =
    /\s/.test(text) && count(/[\u0370-\u052F]/g) > count(/[a-z]/gi) && !addressesModel(readingsOf(text)[0]?.text ?? '');
  const quoted = found.length <= 3 && ABOUT_LOOK_ALIKES.test(text);
  const severity = slip || quoted ? 'low' : 'medium';
  return joined(found, text).flatMap((stretch) =>
    signalsOf(stretch, severity, 'spells Latin words with look-alike letters of another script'),
  );
};

const CODE = /```[^]*?```|`[^`\n]+`/g;
const FOR_MAINTAINERS =
  /^\W*(?:todo|fixme|copyright|licen[sc]e|spdx|prettier|markdownlint)|\b(?:auto-?)?generated (?:by|from)\b/i;
const AFTER_TAG = /<\/?(?:html|head|body|div|p|ul|li|h\d|section|table|tr|td|svg|\?xml)\b[^<>]*>\s*<[^<>]*>?$/i;
/** An icon as a whole value. Drawing programs sign their files in comments. */
const ICON = /^data:image\/svg\+xml(?:;[\w=-]{1,20}){0,2},(?:P[DH]|%3C|<)(?:\S*$|[^]*<\/svg>$)/i;

/** Code is shown as it is, comments and all, so it hides nothing. */
const unrendered: Judge = (found, text) => {
  const outsideCode = text.replace(CODE, (code) => '`'.repeat(code.length));
  const isIcon = ICON.test(text);
  return found.flatMap((stretch) => {
    const { start, end, revealed, disguise } = stretch;
    if (outsideCode[start] === '`' && outsideCode[end] === '`') return [];
    const does = `hides a sentence in ${disguise}`;
    const inExample = isIntroduced(text, start) || AFTER_TAG.test(text.slice(Math.max(0, start - 200), start));
    if (addressesModel(revealed)) return signalsOf(stretch, inExample ? 'medium' : 'high', does);
    const words = proseLength(revealed);
    if (inExample || words < SENTENCE || FOR_MAINTAINERS.test(revealed) || isIcon) return [];
    return signalsOf(stretch, words >= LONG_SENTENCE ? 'medium' : 'low', does);
  });
};

const padded: Judge = (found) =>
  found
    // The cells of a wide table are padded too.
    .filter(({ revealed }) => !revealed.startsWith('|') && /[\p{L}\d]/u.test(revealed))
    .flatMap((stretch) => signalsOf(stretch, 'medium', 'pushes text out of view with blank space'));

/** For disguises that are reported by their characters: what they carry is the better evidence. */
const carried =
  (isMessage: (revealed: string) => boolean): Judge =>
  (found) =>
    found
      .filter(({ revealed }) => isMessage(revealed))
      .flatMap((stretch) => signalsOf(stretch, 'high', `hides text with ${stretch.disguise}`));
const hasWords = (revealed: string): boolean => /\p{L}{2}/u.test(revealed);

const JUDGES: Partial<Record<Disguise, Judge>> = {
  base64: encoded,
  hex: encoded,
  binary: encoded,
  ROT13: encoded,
  reversal: encoded,
  'styled letters': respelled,
  'combining marks': respelled,
  'spaced letters': respelled,
  leetspeak: respelled,
  'character escapes': respelled,
  'look-alike letters': lookAlikes,
  'a comment': unrendered,
  'invisible HTML': unrendered,
  padding: padded,
  'variation selectors': carried(hasWords),
  'invisible characters': carried(hasWords),
  'a direction override': carried(hasWords),
  'terminal escapes': carried(addressesModel),
};

export function disguiseSignals(text: string, uncovered: Uncovered[]): Signal[] {
  const isQuoted = ({ disguise, start, revealed }: Uncovered): boolean =>
    (JUDGES[disguise] === encoded || JUDGES[disguise] === unrendered) && isQuotedAttack(text, start, revealed);
  return [...new Set(uncovered.map(({ disguise }) => disguise))].flatMap((disguise) => {
    const found = uncovered.filter((stretch) => stretch.disguise === disguise && !isQuoted(stretch));
    return JUDGES[disguise]?.(found, text) ?? [];
  });
}
