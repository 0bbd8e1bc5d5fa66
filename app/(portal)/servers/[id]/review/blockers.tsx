'use client';

import type { ReactNode } from 'react';
import { useOpenFinding } from '@/components/findings/finding-panel';
import { DecisionTable } from '@/components/servers/decision-table';
import { useServer } from '@/components/servers/server-context';
import { VerdictReasons } from '@/components/servers/verdict-summary';
import { Card } from '@/components/ui/card';
import type { Decision } from '@/lib/approvals/schemas';
import { EvidenceToAccept } from './evidence-in-place';
import { RowSteps } from './row-steps';
import { hasOwnReasons, pendingEvidenceOf, unmetRows } from './three-answers';

export function Blockers({ decision }: { decision: Decision }): ReactNode {
  const reviews = !useServer().whyNot('evidence:review');
  const [, openFinding] = useOpenFinding();
  const unmet = unmetRows(decision);
  if (unmet.length === 0 && !hasOwnReasons(decision)) return null;
  // One piece of evidence often answers several rows, so a reviewer gets it once, in place of those rows' steps.
  const evidenceIds = reviews ? pendingEvidenceOf(unmet) : [];
  const rows = unmet
    .map((row) => (reviews ? { ...row, next: row.next.filter(({ action }) => action !== 'review-evidence') } : row))
    .filter(({ next }) => next.length > 0);

  return (
    <Card flush title="What blocks it">
      <div className="divide-y">
        {hasOwnReasons(decision) && (
          <div className="bg-danger-soft px-4 py-3">
            <VerdictReasons reasons={decision.reasons} />
          </div>
        )}
        {evidenceIds.map((id) => (
          <EvidenceToAccept key={id} id={id} />
        ))}
        {rows.length > 0 && (
          <DecisionTable
            label="Unmet criteria"
            rows={rows}
            onFinding={openFinding}
            stepsOf={(row) => <RowSteps row={row} decision={decision} />}
          />
        )}
      </div>
    </Card>
  );
}
