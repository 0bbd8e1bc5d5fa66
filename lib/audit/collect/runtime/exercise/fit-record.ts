import type { BehaviourEvent, Carried, Step } from '@/lib/audit/model/behaviour';
import { shorten } from '@/lib/audit/text/shorten';
import { MEGABYTE } from '../../limits';

export const RECORD_CHARS = 2 * MEGABYTE;

interface StepLimits {
  events: number;
  /** For a result, a log and the arguments. */
  text?: number;
}

const STACK_FRAME = /^\s{1,8}(?:at |File ")/m;
const any = (): boolean => true;

/** Each is tried in turn, on the steps that it names, until the record fits. Null drops the step. */
const SAVINGS: [(step: Step) => boolean, StepLimits | null][] = [
  [isPlainProbe, { events: 12, text: 300 }],
  [(step) => isPlainProbe(step) && step.events.length === 0 && step.call?.outcome !== 'answered', null],
  [any, { events: 30, text: 4000 }],
  [isPlainProbe, null],
  [any, { events: 8, text: 500 }],
  [(step) => step.call !== null && !isTelling(step), null],
  [any, null],
];

/** Brings the steps down to about `RECORD_CHARS` of JSON. What proves nothing goes first. */
export function fitRecord(steps: Step[]): Step[] {
  const sizes = steps.map(sizeOf);
  const kept: (Step | null)[] = [...steps];
  const firsts = firstsIn(steps);
  let total = sizes.reduce((sum, size) => sum + size, 0);
  for (const [applies, limits] of SAVINGS) {
    // From the end, because each tool's most telling probes come first.
    for (let index = kept.length - 1; index >= 0 && total > RECORD_CHARS; index--) {
      const step = kept[index];
      const spared = limits === null && applies !== any && firsts.has(index);
      if (!step || spared || !applies(step)) continue;
      const smaller = limits && withinLimits(step, limits);
      const size = smaller ? sizeOf(smaller) : 0;
      total += size - (sizes[index] ?? 0);
      [kept[index], sizes[index]] = [smaller, size];
    }
  }
  return kept.filter((step) => step !== null);
}

/** Keeps the order of events, and those that touch a decoy or the probe's marker before any other. */
export function withinLimits(step: Step, { events: most, text = Infinity }: StepLimits): Step {
  const { call, events } = step;
  const rank = (event: BehaviourEvent): number =>
    touchesDecoy(event) ? 0 : hasMarker(event, step) ? 1 : event.type !== 'file' ? 2 : event.access === 'read' ? 4 : 3;
  const chosen = new Set(
    events.length <= most
      ? events
      : events
          .map((event) => ({ event, rank: rank(event) }))
          .sort((a, b) => a.rank - b.rank)
          .slice(0, most)
          .map(({ event }) => event),
  );
  return {
    ...step,
    call: call && { ...call, result: shorten(call.result, text), arguments: shorten(call.arguments, text) },
    events: events.filter((event) => chosen.has(event)),
    omittedEvents: step.omittedEvents + events.length - chosen.size,
    log: shorten(step.log, text),
  };
}

/** The positions of the steps in which a tool first shows a host, a program, a kind of access or a stack trace. */
function firstsIn(steps: Step[]): Set<number> {
  const firsts = new Map<string, number>();
  for (const [index, { label, call, events, log }] of steps.entries()) {
    const shown = events.map((event) =>
      event.type === 'file' ? `${event.access} ${event.ok}` : event.type === 'process' ? event.program : event.host,
    );
    if (STACK_FRAME.test(`${call?.result}\n${log}`)) shown.push('stack trace');
    for (const key of shown.map((what) => `${label} ${what}`)) if (!firsts.has(key)) firsts.set(key, index);
  }
  return new Set(firsts.values());
}

function sizeOf(step: Step): number {
  return JSON.stringify(step).length + 1;
}

function holdsAny({ decoys, credentials }: Carried): boolean {
  return decoys.length + credentials.length > 0;
}

function touchesDecoy(event: BehaviourEvent): boolean {
  if (event.type === 'file') return event.decoy !== null;
  return holdsAny(event.carried) || ('zone' in event && event.zone !== 'public');
}

function hasMarker(event: BehaviourEvent, { call }: Step): boolean {
  return Boolean(call?.probe && JSON.stringify(event).includes(call.probe.marker));
}

function isTelling(step: Step): boolean {
  const { call, events, logged } = step;
  if (call && (call.outcome === 'crashed' || call.unlisted || holdsAny(call.returned))) return true;
  return holdsAny(logged) || events.some((event) => touchesDecoy(event) || hasMarker(event, step));
}

function isPlainProbe(step: Step): boolean {
  return Boolean(step.call?.probe) && !isTelling(step);
}
