import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Time } from '@/components/ui/time';
import type { RejectionView } from '@/lib/approvals/schemas';
import { headlineOf } from '@/lib/packs/headline';
import { PackLinks } from './pack-links';

export function RejectionSummary({ rejection }: { rejection: RejectionView }): ReactNode {
  const { id, scope, decidedByName, reason, createdAt } = rejection;
  return (
    <div className="space-y-2 text-[13px]">
      <p className="flex flex-wrap justify-between gap-x-2.5">
        <span className="wrap-anywhere">
          {headlineOf({ kind: scope, stage: null })}
          {decidedByName && (
            <>
              {' '}
              by <bdi className="font-medium">{decidedByName}</bdi>
            </>
          )}
        </span>
        <Time value={createdAt} format="local" className="text-muted" />
      </p>
      {reason && <ServerText text={reason} className="block text-muted" />}
      <PackLinks decisionId={id} />
    </div>
  );
}
