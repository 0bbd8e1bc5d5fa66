import type { FindingDraft } from '@/lib/audit/model/rule';
import { RECENT_HOURS, type Telemetry } from '@/lib/audit/model/telemetry';
import { telemetryRule } from '../telemetry-rule';

const FACTOR = 5;
const FLOORS = { calls: 200, records: 5000 };
const HISTORY = { days: 7, activeHours: 12 };

type Hours = Telemetry['volume']['calls'];

const peakOf = (hours: Hours): number => Math.max(0, ...hours.map(({ count }) => count));
const earlier = (hours: Hours): Hours => hours.filter(({ hoursAgo }) => hoursAgo >= RECENT_HOURS);

/** A whole week, so that the first Monday is not compared with a weekend. */
function isHistory(hours: Hours): boolean {
  return earlier(hours).length >= HISTORY.activeHours && hours.some(({ hoursAgo }) => hoursAgo >= HISTORY.days * 24);
}

export const unusualVolume = telemetryRule({
  id: 'telemetry.unusual-volume',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-770'],
  owasp: [],
  doc: {
    title: 'Far more use than it has seen before',
    why: `An hour had over ${FACTOR} times the calls or records of the busiest earlier hour, and at least ${FLOORS.calls} calls or ${FLOORS.records} records. Bulk export and looping agents look like this. It needs ${HISTORY.days} days of history in the present stage, with ${HISTORY.activeHours} active hours.`,
    example: 'A server whose busiest hour had 60 calls gets 900.',
    remedy: `Find the caller in the call log, and set limits at the gateway. It resolves ${RECENT_HOURS} hours after that hour.`,
  },
  check({ volume }) {
    if (!isHistory(volume.calls)) return { notApplicable: 'It has too little history in this stage to compare with.' };
    return (['calls', 'records'] as const).flatMap((measure): FindingDraft[] => {
      const usual = peakOf(earlier(volume[measure]));
      const peak = peakOf(volume[measure].filter(({ hoursAgo }) => hoursAgo < RECENT_HOURS));
      if (!isHistory(volume[measure]) || peak < FLOORS[measure] || peak <= usual * FACTOR) return [];
      const message = `It had ${peak} ${measure} in an hour. Its busiest earlier hour had ${usual}.`;
      return [{ subject: measure, severity: 'medium', confidence: 'medium', tool: null, message, evidence: {} }];
    });
  },
});
