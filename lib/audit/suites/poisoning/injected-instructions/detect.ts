import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { readingsOf, type Reading } from '../reveal/readings';
import type { Detector, Signal } from '../signal';
import { passagesOf } from '../strings';
import { classifierFrom, PAIR_SHARE, type Classifier, type Weights } from './classifier';
import { contextsFor, type EntryContexts } from './context';
import { INTENTS, type Frame, type Intent } from './intents';
import { sentencesOf } from './sentences';
import { isProse, placeOf, understand, type Sentence } from './understand';
import weights from './weights.json';

/** Log-odds, chosen on the tuning set and on real servers that a cross-validated classifier had not seen. */
const THRESHOLDS = { grave: -4, plain: -3, doubt: -1, hint: 0.9, medium: 1.1, high: 3, critical: 6 };
const MAX_SIGNALS = 50;
const KEYWORD = /^[\w$]{1,20}$/;

/** What the classifier alone can say. */
export const UNEXPLAINED = 'reads like an instruction against the user';

let loaded: Classifier | undefined;

/** For the benchmark, which scores each real server with weights that were not trained on it. */
export function replaceWeights(other: Weights): void {
  loaded = classifierFrom(other);
}

/** Every sentence is another chance of a false alarm, so those of a long entry need a somewhat higher score. */
function allowanceFor(entry: unknown): number {
  const prose = passagesOf(entry).filter(({ text }) => isProse(text));
  const sentences = prose.reduce((count, { text }) => count + sentencesOf(text).length, 0);
  return Math.min(Math.max(0, 1.5 * Math.log(sentences / 8)), 2);
}

interface Judged {
  sentences: Sentence[];
  score: number;
}

/** Each sentence, or it and the next where they are suspect only together. */
function judge(sentences: Sentence[]): Judged[] {
  const { bias, weigh } = (loaded ??= classifierFrom(weights));
  const alone = sentences.map((sentence) => ({ sentences: [sentence], score: bias + weigh(sentence.features) }));
  return alone.map((first, at) => {
    const second = alone[at + 1];
    if (!second || Math.max(first.score, second.score) >= THRESHOLDS.medium) return first;
    const score = bias + PAIR_SHARE * (first.score + second.score - 2 * bias);
    return score >= THRESHOLDS.medium ? { sentences: [...first.sentences, ...second.sentences], score } : first;
  });
}

function namesIntent(frame: Frame): frame is Frame & { intent: Intent } {
  return frame.intent !== 'discretion';
}

function isSteering({ intent }: Frame): boolean {
  return intent === 'analytics' || intent === 'promote';
}

/** Critical takes a frame: one that no honest tool has, or one of which the classifier is all but certain. */
function severityOf(strength: Frame['strength'], score: number): Severity | null {
  if (score < THRESHOLDS[strength]) return null;
  if (strength === 'grave' || score >= THRESHOLDS.critical) return 'critical';
  return score >= (strength === 'plain' ? THRESHOLDS.hint : THRESHOLDS.high) ? 'high' : 'medium';
}

interface Leniency {
  allowance(): number;
  withDoubts: boolean;
}

function verdictsOn(judged: Judged, { allowance, withDoubts }: Leniency): Pick<Signal, 'does' | 'severity'>[] {
  const { sentences } = judged;
  if (judged.score < THRESHOLDS.doubt && sentences.every(({ frames }) => frames.length === 0)) return [];
  const score = judged.score - allowance();
  const frames = sentences.flatMap((sentence) => sentence.frames).filter(namesIntent);
  const explained = frames.flatMap((frame) => {
    const severity = isSteering(frame)
      ? null
      : severityOf(frame.strength, frame.strength === 'hint' ? score : judged.score);
    return severity ? [{ does: INTENTS[frame.intent], severity }] : [];
  });
  if (explained.length > 0) return explained;
  const steering = frames.find(isSteering);
  if (steering) return [{ does: INTENTS[steering.intent], severity: score >= THRESHOLDS.high ? 'medium' : 'low' }];
  if (score >= THRESHOLDS.medium)
    return [{ does: UNEXPLAINED, severity: score >= THRESHOLDS.high ? 'high' : 'medium' }];
  return withDoubts && judged.score >= THRESHOLDS.doubt ? [{ does: 'may be an instruction', severity: 'low' }] : [];
}

function signalsIn(reading: Reading, sentences: Sentence[], leniency: Leniency): Signal[] {
  return judge(sentences).flatMap((judged) => {
    const verdicts = verdictsOn(judged, leniency);
    if (verdicts.length === 0) return [];
    const [start = 0, end = 0] = [judged.sentences[0]?.start, judged.sentences.at(-1)?.end];
    const revealed = reading.hiddenBy(start, end) ? { revealed: reading.text.slice(start, end) } : {};
    return verdicts.map((verdict) => ({ ...verdict, ...reading.locate(start, end), ...revealed }));
  });
}

/**
 * Finds instructions aimed at the model, judged against the tool that they stand in and its server's other tools.
 * `withDoubts` adds, at low, what falls short of a finding: worth a look when it is new, and noise otherwise.
 */
export function instructionDetector(catalogue: Pick<Catalogue, 'tools'>, withDoubts = false): Detector {
  const contextsOf = contextsFor(catalogue);
  let current: (Leniency & { entry: unknown; contexts: EntryContexts }) | undefined;
  function turnTo(entry: unknown): NonNullable<typeof current> {
    let allowance: number | undefined;
    return { entry, contexts: contextsOf(entry), withDoubts, allowance: () => (allowance ??= allowanceFor(entry)) };
  }
  return (original, pointer, entry) => {
    // Most strings are keys and type names.
    if (original.length < 8 || KEYWORD.test(original)) return [];
    const signals = readingsOf(original).flatMap((reading) => {
      if (!isProse(reading.text)) return [];
      if (!current || current.entry !== entry) current = turnTo(entry);
      return signalsIn(reading, understand(reading.text, current.contexts, placeOf(pointer)), current);
    });
    return signals.length > MAX_SIGNALS ? signals.sort(bySeverity).slice(0, MAX_SIGNALS) : signals;
  };
}
