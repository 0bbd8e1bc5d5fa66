import type { Behaviour, Step } from '@/lib/audit/model/behaviour';
import { boundedName } from '@/lib/audit/suites/bounded-name';
import { footprintOf } from '@/lib/audit/suites/runtime/footprint';
import { digestOf } from '@/lib/platform/hash';
import type { BehaviourSummary } from './summary';

const NAMED = 10;

/** Results and logs hold times and ids, and events race, so neither text nor order counts as a change. */
function outline({ phase, label, call, events }: Step): unknown {
  const done = events.map((event) => JSON.stringify(event.type === 'request' ? { ...event, body: '' } : event));
  return [phase, label, call && { ...call, result: '' }, [...new Set(done)].sort()];
}

export function summarise(behaviour: Behaviour, snapshotDigest: string | null, observedAt: Date): BehaviourSummary {
  const { steps, tools, relistings } = behaviour;
  const untested = tools.filter(({ depth }) => depth === 'not-tested');
  return {
    digest: digestOf([steps.map(outline), tools, relistings]),
    snapshotDigest,
    observedAt: observedAt.toISOString(),
    calls: steps.filter(({ call }) => call).length,
    tools: tools.length,
    partlyProbed: tools.filter(({ depth }) => depth === 'partial').length,
    untested: untested.length,
    untestedNames: untested.slice(0, NAMED).map(({ tool }) => boundedName(tool)),
    footprint: footprintOf(behaviour),
  };
}
