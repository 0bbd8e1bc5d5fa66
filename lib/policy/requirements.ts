import type { ServerKind } from '@/lib/inventory/kinds';
import { rung, type DeployedStage } from '@/lib/inventory/stages';
import type { RiskTier } from '@/lib/inventory/worksheet';
import { ROW_IDS, ROWS, type RowId } from './rows';
import type { Policy } from './schemas';

export interface Requirements {
  rows: { id: RowId; from: DeployedStage }[];
  approvers: number;
}

/** What the policy asks of this kind and tier at a stage. */
export function requirementsFor(
  policy: Policy,
  kind: ServerKind,
  tier: RiskTier | null,
  stage: DeployedStage,
): Requirements {
  const overrides = policy.overrides.filter(
    ({ kinds, tiers }) =>
      (kinds.length === 0 || kinds.includes(kind)) && (tiers.length === 0 || tiers.includes(tier ?? 'high')),
  );
  const rows = ROW_IDS.flatMap((id) => {
    const from = overrides.reduce((last, override) => override.rows[id] ?? last, policy.rows[id] ?? ROWS[id].from);
    return from !== 'never' && rung(from) <= rung(stage) ? [{ id, from }] : [];
  });
  const approvers = overrides.reduce((last, override) => override.approvers[stage] ?? last, policy.approvers[stage]);
  return { rows, approvers };
}
