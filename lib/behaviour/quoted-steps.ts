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
    where: { ...where, suite: 'runtime' },
    orderBy: [{ rank: 'asc' }, { id: 'asc' }],
  });
  return rows.map(({ id, rule, severity, tool, evidence }) => ({
    ref: { id, title: ruleTitle(rule), severity: severity as Severity },
    tool,
    facts: Object.values((JSON.parse(evidence) as FindingEvidence).facts ?? {}),
  }));
}

export function concernsStep(step: Step): (finding: Quoting) => boolean {
  const name = toolOf(step);
  const stored = name && storable(name);
  return ({ tool }) => tool !== null && tool === stored;
}

/** Evidence must not vary between tests, so it has no step's number. It is matched by the call and event it gives. */
export function quotesStep(step: Step): (finding: Quoting) => boolean {
  const { call, events } = step;
  const { Call, During } = factsOf(step);
  const concerns = concernsStep(step);
  return (finding) => {
    const { tool, facts } = finding;
    if (tool !== null && !concerns(finding)) return false;
    if (Call && facts.includes(Call)) return facts.includes('Failing') === (call?.internet === 'failing');
    if (call?.probe) return false;
    // Only some of a server's starts may have the event. A finding that sums up several gives each after its tool.
    const prefix = During && facts.includes(During) ? '' : `${toolOf(step) ?? 'Start-up'}: `;
    const given = facts.filter((fact) => fact.startsWith(prefix));
    return given.length > 0 && events.some((event) => given.includes(prefix + describeEvent(event)));
  };
}
