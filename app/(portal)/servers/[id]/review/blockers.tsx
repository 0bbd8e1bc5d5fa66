'use client';

import type { ReactNode } from 'react';
import { DecisionTable } from '@/components/servers/decision-table';
import { useServer } from '@/components/servers/server-context';
import { VerdictReasons } from '@/components/servers/verdict-summary';
import { Card } from '@/components/ui/card';
import type { Decision } from '@/lib/approvals/schemas';
import type { TableRow } from '@/lib/approvals/table/schemas';
import { EvidenceToAccept } from './evidence-to-accept';
import { RowSteps } from './row-steps';
import { hasOwnReasons, unmetRows } from './three-answers';

function pendingEvidenceOf({ next, links }: TableRow): string[] {
  if (!next.some(({ action }) => action === 'review-evidence')) return [];
  // A row's own shortfall is linked first, such as the matrix that fell short.
  return links.flatMap(({ type, id }) => (type === 'evidence' ? [id] : [])).slice(-1);
}

export function Blockers({ decision }: { decision: Decision }): ReactNode {
  const reviews = !useServer().whyNot('evidence:review');
  const unmet = unmetRows(decision);
  if (unmet.length === 0 && !hasOwnReasons(decision)) return null;
  // One piece of evidence often answers several rows, so a reviewer gets it once, in place of those rows' steps.
  const evidenceIds = reviews ? [...new Set(unmet.flatMap(pendingEvidenceOf))] : [];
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
            stepsOf={(row) => <RowSteps row={row} decision={decision} />}
          />
        )}
      </div>
    </Card>
  );
}
