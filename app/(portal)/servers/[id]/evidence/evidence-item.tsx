'use client';

import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { urlOf } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { ReasonDialog } from '@/components/forms/reason-dialog';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Digest } from '@/components/ui/digest';
import { countOf } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import type { EvidenceView } from '@/lib/evidence/schemas';
import { ROWS } from '@/lib/policy/rows';

const STATUSES = {
  pending: { label: 'Awaiting review', tone: 'warning' },
  accepted: { label: 'Accepted', tone: 'success' },
  declined: { label: 'Declined', tone: 'danger' },
} as const;

function ReviewButtons({ evidence: { id, status, addedById } }: { evidence: EvidenceView }): ReactNode {
  const review = useAction('POST /evidence/{id}/reviews');
  const me = useMe();
  const [declining, setDeclining] = useState(false);
  return (
    <>
      {status === 'pending' && (
        <>
          <Button size="sm" onClick={() => setDeclining(true)}>
            Decline
          </Button>
          <Button
            size="sm"
            variant="primary"
            pending={review.isPending}
            disabledReason={addedById === me.id && !me.teamOfOne && 'You added it, so another reviewer must accept it.'}
            onClick={() => review.mutate({ id, body: { status: 'accepted' } }, { onError: toastError })}
          >
            Accept
          </Button>
        </>
      )}
      {declining && (
        <ReasonDialog
          onClose={() => setDeclining(false)}
          title="Decline this evidence"
          description="It stays on record and meets no criterion."
          submitLabel="Decline"
          danger
          onSubmit={(note) => review.mutateAsync({ id, body: { status: 'declined', note } })}
        />
      )}
    </>
  );
}

export function EvidenceItem({ evidence }: { evidence: EvidenceView }): ReactNode {
  const { server, whyNot } = useServer();
  const { id, kind, rows, calls, snapshotDigest } = evidence;
  const current = [server.live, server.candidate].some((revision) => revision?.snapshot?.digest === snapshotDigest);
  return (
    <div className="flex flex-wrap items-start gap-3 text-[13px]">
      <div className="min-w-0 flex-1 basis-72 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-2">
          <ServerText text={evidence.title} className="font-medium" />
          {kind !== 'run' && <Badge tone={STATUSES[evidence.status].tone}>{STATUSES[evidence.status].label}</Badge>}
          {snapshotDigest && !current && <Badge>Earlier snapshot</Badge>}
        </div>
        {rows.length > 0 && <p>For: {rows.map((row) => ROWS[row].title).join(' · ')}</p>}
        <div className="flex flex-wrap items-center gap-x-3 text-xs text-muted">
          {kind === 'statement' ? <span>Vendor’s statement</span> : <ServerText truncate text={evidence.filename} />}
          <span>{Math.ceil(evidence.size / 1024).toLocaleString('en')} KiB</span>
          {calls !== null && <span>{countOf(calls, 'call')}</span>}
          <span>
            Added by <bdi>{evidence.addedByName}</bdi> <Time value={evidence.createdAt} />
          </span>
          <Digest value={evidence.hash} />
        </div>
        {evidence.reviewedByName && (
          <p className="text-xs text-muted">
            {STATUSES[evidence.status].label} by <bdi>{evidence.reviewedByName}</bdi>
            {evidence.reviewNote && (
              <>
                : <ServerText text={evidence.reviewNote} />
              </>
            )}
          </p>
        )}
      </div>
      <div className="flex gap-2">
        {evidence.removedAt ? (
          <span className="text-muted">
            Removed by retention <Time value={evidence.removedAt} />
          </span>
        ) : (
          <Button asChild size="sm" variant="ghost">
            <a download href={urlOf('GET /evidence/{id}/content', { id })}>
              <Download aria-hidden />
              Download
            </a>
          </Button>
        )}
        {kind !== 'run' && !whyNot('evidence:review') && <ReviewButtons evidence={evidence} />}
      </div>
    </div>
  );
}
