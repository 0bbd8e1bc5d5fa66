import type { Step } from '@/lib/audit/model/behaviour';
import type { FindingEvidence } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { describeEvent, factsOf, toolOf } from '@/lib/audit/suites/runtime/sightings';
import { ruleTitle } from '@/lib/findings/views';
import type { Prisma, Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import type { FindingRef } from './schemas';

export interface Quoting {
  ref: FindingRef;
  tool: string | null;
  facts: string[];
}

/** Worst first. */
export async function runtimeFindings(tx: Tx, where: Prisma.FindingWhereInput): Promise<Quoting[]> {
  const rows = await tx.finding.findMany({
    where: { ...where, OR: [{ suite: 'runtime' }, { rule: 'drift.behaviour' }] },
    orderBy: [{ rank: 'asc' }, { id: 'asc' }],
  });
  return rows.map(({ id, rule, severity, tool, evidence }) => ({
    ref: { id, title: ruleTitle(rule), severity: severity as Severity },
    tool,
    facts: Object.values((JSON.parse(evidence) as FindingEvidence).facts ?? {}),
  }));
}

export function isAbout({ tool }: Quoting, step: Step): boolean {
  return tool !== null && tool === storable(toolOf(step) ?? '');
}

/** Evidence must not vary between tests, so it has no step's number. It is matched by the call and event it gives. */
export function quotes(finding: Quoting, step: Step): boolean {
  const { facts } = finding;
  const { call, events } = step;
  if (finding.tool !== null && !isAbout(finding, step)) return false;
  const { Call, During } = factsOf(step);
  if (facts.includes(Call ?? During ?? '')) {
    // A server may be started many times, and do the thing only once.
    return call !== null || events.some((event) => facts.includes(describeEvent(event)));
  }
  return call !== null && finding.tool !== null && facts.some((fact) => fact.endsWith(call.arguments));
}
