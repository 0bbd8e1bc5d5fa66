import type { ReactNode } from 'react';
import { VerdictBadge } from '@/components/status/verdict-badge';
import { ServerText } from '@/components/text/server-text';
import type { Decision } from '@/lib/approvals/schemas';
import { isSatisfied } from '@/lib/approvals/table/schemas';
import { stageName } from '@/lib/inventory/stages';

export function VerdictSummary({ decision }: { decision: Decision }): ReactNode {
  const { rows, kind, stage, verdict } = decision;
  return (
    <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
      <h2 className="text-base font-semibold">
        Verdict for {kind === 're-approval' && 'staying in '}
        {stageName(stage)}
      </h2>
      <VerdictBadge verdict={verdict} />
      <span className="text-[13px] text-muted">
        {rows.filter(({ status }) => isSatisfied(status)).length} of {rows.length} criteria satisfied
      </span>
    </div>
  );
}

export function VerdictReasons({ reasons }: { reasons: readonly string[] }): ReactNode {
  return (
    <ul aria-label="Reasons" className="space-y-1 text-[13px]">
      {reasons.map((reason, index) => (
        <li key={index}>
          <ServerText text={reason} limit={400} />
        </li>
      ))}
    </ul>
  );
}
