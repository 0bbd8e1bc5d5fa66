'use client';

import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { PackLinks, PublicKeyButton } from '@/components/packs/pack-links';
import { RejectionSummary } from '@/components/packs/rejection-summary';
import { ExportRowsButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { ApprovalFacts, ApprovalMarks } from '@/components/servers/approval-facts';
import { DecisionTable } from '@/components/servers/decision-table';
import { Disclosure } from '@/components/ui/disclosure';
import { PagedCard } from '@/components/lists/paged-card';
import { RequestSummary } from '@/components/servers/request-summary';
import { useServer } from '@/components/servers/server-context';
import { useCursor } from '@/components/lists/use-cursor';
import { StageBadge } from '@/components/status/stage-badge';
import { VerdictBadge } from '@/components/status/verdict-badge';
import { TrailList } from '@/components/trail/trail-list';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/ui/time';
import type { ApprovalKind, ApprovalView } from '@/lib/approvals/schemas';
import type { TableRow } from '@/lib/approvals/table/schemas';
import type { Columns } from '@/lib/sheets/csv';

const KINDS: Record<ApprovalKind, string> = {
  promotion: 'Approved',
  're-approval': 'Re-approved',
  adoption: 'Adopted',
  rollback: 'Rolled back',
};

const TABLE_COLUMNS: Columns<TableRow> = {
  Criterion: (row) => row.title,
  'From stage': (row) => row.from,
  Status: (row) => row.status,
  Detail: (row) => row.detail,
};

const PACK_HINT = (
  <>
    Each has a printable report and a signed archive. <code>gatehouse verify</code> checks an archive offline, against
    the public key.
  </>
);

function Approval({ approval }: { approval: ApprovalView }): ReactNode {
  return (
    <Disclosure
      summary={
        <>
          <StageBadge stage={approval.stage} />
          <span className="wrap-anywhere">
            {KINDS[approval.kind]} by{' '}
            <bdi className="font-medium">{approval.approvers.map(({ name }) => name).join(', ')}</bdi>
          </span>
          {approval.current && <Badge tone="success">Current</Badge>}
          <ApprovalMarks approval={approval} />
          <span className="ml-auto text-muted">
            <Time value={approval.createdAt} format="local" />
          </span>
        </>
      }
    >
      <ApprovalFacts approval={approval} />
      <Card
        flush
        title="The table as it stood"
        actions={
          <>
            <ExportRowsButton name="decision-table" columns={TABLE_COLUMNS} rows={approval.rows} />
            <VerdictBadge verdict={approval.verdict} />
          </>
        }
      >
        <DecisionTable rows={approval.rows} />
      </Card>
    </Disclosure>
  );
}

export function HistoryTab(): ReactNode {
  const { server, whyNot } = useServer();
  const approvalPage = useCursor('approvalCursor');
  const requestPage = useCursor('requestCursor');
  const rejectionPage = useCursor('rejectionCursor');
  const options = { placeholderData: keepPreviousData };
  const approvals = useList('GET /servers/{id}/approvals', { id: server.id, query: approvalPage.query }, options);
  const rejections = useList('GET /servers/{id}/rejections', { id: server.id, query: rejectionPage.query }, options);
  const requests = useList('GET /requests', { query: { ...requestPage.query, serverId: server.id } }, options);
  return (
    <div className="space-y-5">
      <PagedCard
        title="Approvals"
        noun="approval"
        description={approvals.data?.total ? PACK_HINT : undefined}
        actions={<PublicKeyButton />}
        query={approvals}
        pager={approvalPage.pager}
        empty="Nothing has been approved yet."
        render={(approval) => (
          <div className="space-y-2">
            <Approval approval={approval} />
            <PackLinks decisionId={approval.id} className="pl-6" />
          </div>
        )}
      />
      {(rejections.error || Boolean(rejections.data?.total)) && (
        <PagedCard
          title="Rejections"
          noun="rejection"
          description={approvals.data?.total ? undefined : PACK_HINT}
          query={rejections}
          pager={rejectionPage.pager}
          empty="Nothing has been rejected."
          render={(rejection) => <RejectionSummary rejection={rejection} />}
        />
      )}
      <PagedCard
        title="Requests"
        noun="request"
        query={requests}
        pager={requestPage.pager}
        empty="No stage has been requested yet."
        render={(request) => <RequestSummary request={request} />}
      />
      {!whyNot('trail:read') && (
        <section className="space-y-3">
          <h2 className="font-semibold">Trail</h2>
          <TrailList serverId={server.id} />
        </section>
      )}
    </div>
  );
}
