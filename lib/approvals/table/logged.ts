import { counted } from '@/lib/audit/text/shorten';
import { rung, stageName, type DeployedStage } from '@/lib/inventory/stages';
import type { RowId } from '@/lib/policy/rows';
import {
  asAlternative,
  evidenced,
  freeOf,
  gap,
  met,
  ofThisSnapshot,
  type Condition,
  type Objection,
} from './conditions';
import type { Facts } from './facts';

export function auditLogging(facts: Facts): Condition[] {
  const { mark } = facts.log;
  if (mark?.status === 'verified')
    return [met(`A marked test call was found in the log, from ${mark.source}, with every field.`)];
  const evidence = evidenced('audit-logging', facts, ofThisSnapshot);
  if (evidence.next?.action !== 'evidence') return [evidence];
  const status = evidence.status === 'stale' ? 'stale' : 'missing';
  const marked =
    mark?.status === 'incomplete'
      ? gap(
          'not-met',
          `The marked test call was logged without: ${mark.missing.join(', ')}.`,
          'call-log',
          'Log those fields, and send it again',
        )
      : gap(status, `No marked test call is in the log${mark ? ' yet' : ''}.`, 'call-log', 'Send a marked test call');
  return [marked, { ...asAlternative(evidence), detail: status === 'stale' ? evidence.detail : '' }];
}

/** Use in the stage, from the log or else from evidence, with nothing open against it. */
export function cleanUse(
  row: RowId,
  stage: DeployedStage,
  needed: number,
  facts: Facts,
  ...objections: Objection[]
): Condition[] {
  const findings = facts.telemetryFindings.filter(({ severity }) => severity !== 'info');
  const clean = freeOf(findings, 'telemetry finding');
  if (needed === 0) return [clean];
  // A server that is past the stage shows its use where it stands now.
  const { calls } = facts.log;
  const counts = rung(facts.standing) >= rung(stage);
  if (counts && calls >= needed)
    return [met(`The log has at least ${counted(needed, 'call')} in ${stageName(facts.standing)}.`), clean];
  const evidence = evidenced(row, facts, ...objections);
  const short = counts && calls > 0 && evidence.status !== 'met';
  const progress = gap(
    'not-met',
    `The log has ${calls} of ${counted(needed, 'call')}.`,
    'wait',
    `Wait for ${counted(needed - calls, 'more call')}`,
  );
  return short
    ? [progress, { ...asAlternative(evidence), detail: evidence.links ? evidence.detail : '' }, clean]
    : [evidence, clean];
}
