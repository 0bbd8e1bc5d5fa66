'use client';

import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { FINDING_COLUMNS } from '@/components/findings/finding-columns';
import { FindingPanel, useOpenFinding } from '@/components/findings/finding-panel';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Card } from '@/components/ui/card';
import { DataTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorState } from '@/components/ui/error-state';
import { OPEN_STATUSES } from '@/lib/findings/lifecycle';

const SHOWN = 10;
const COLUMNS = FINDING_COLUMNS.filter(({ key }) => key !== 'suite' && key !== 'opened');

export function OpenFindings({ rule }: { rule: string }): ReactNode {
  const [openId, open] = useOpenFinding();
  const query = useList('GET /findings', {
    query: { rule: [rule], status: OPEN_STATUSES, limit: SHOWN },
  });
  const { data, error, refetch } = query;
  return (
    <Card
      flush
      title="Open findings"
      description={data && data.total > SHOWN && `The worst ${SHOWN} of ${data.total.toLocaleString('en')}.`}
      actions={
        <>
          <Link href={`/findings?rule=${rule}`} prefetch={false} className="link text-[13px]">
            See all findings
          </Link>
          <ExportButton list={query} />
        </>
      }
    >
      {error ? (
        <ErrorState message={error.message} onRetry={() => void refetch()} />
      ) : (
        <DataTable
          bare
          label="Open findings"
          columns={COLUMNS}
          rows={data?.items}
          rowKey={({ id }) => id}
          loading={!data}
          skeletonRows={3}
          onRowClick={({ id }) => open(id)}
          activeKey={openId}
          empty={<EmptyState icon={ShieldCheck} title="No open findings" description="None on any live revision." />}
        />
      )}
      <FindingPanel ids={data?.items.map(({ id }) => id)} />
    </Card>
  );
}
