import type { Inspection, InspectionPart } from '@/lib/audit/model/inspection';
import type { RuleResult } from '@/lib/audit/model/rule';
import { isObserved } from '@/lib/audit/model/unobserved';
import { ruleById } from '@/lib/audit/suites/registry';
import { shorten } from '@/lib/audit/text/shorten';
import { storable } from '@/lib/platform/fields';
import { SOURCE_TITLES, TURNED_OFF, type OutsideSource } from '@/lib/platform/outside-sources';
import { PARTS, type InspectionSummary, type PartState } from './summary';

const REASON_CHARS = 600;

/** The part of an inspection that a rule judges. */
export function partJudgedBy(rule: string): InspectionPart | undefined {
  const first = ruleById(rule)?.reads[0];
  return PARTS.find((part) => part === first);
}

export function isTurnedOff(reason: string | null): boolean {
  return Object.values(SOURCE_TITLES).some((title) => reason?.includes(`${TURNED_OFF}: ${title}`));
}

function stateOf(part: InspectionPart, inspection: Inspection, results: RuleResult[]): PartState {
  const said = (state: PartState['state'], reason: string): PartState => ({
    ...{ part, state },
    reason: storable(shorten(reason, REASON_CHARS)),
  });
  const facts = inspection[part];
  if (!facts) return said('unknown', 'It was not inspected.');
  if ('skipped' in facts) return said('unknown', facts.skipped);
  if ('notApplicable' in facts) {
    return said(isTurnedOff(facts.notApplicable) ? 'off' : 'not-applicable', facts.notApplicable);
  }
  const gaps = results.filter(({ rule, exhaustive }) => !exhaustive && partJudgedBy(rule) === part);
  if (gaps.length === 0) return { part, state: 'checked', reason: null };
  return said('partial', [...new Set(gaps.map(({ reason }) => reason?.replace(/^Unknown\. /, '')))].join(' '));
}

export function summarise(
  inspection: Inspection,
  results: RuleResult[],
  { snapshotDigest, off }: { snapshotDigest: string | null; off: OutsideSource[] },
): InspectionSummary {
  const parts = PARTS.map((part) => stateOf(part, inspection, results));
  const inspected = parts.some(({ state }) => state !== 'not-applicable');
  // An imported archive answers in OSV's place.
  const missed = off.filter((source) => inspected && !(source === 'osv' && isObserved(inspection.advisories)));
  return { snapshotDigest, parts, off: missed };
}
