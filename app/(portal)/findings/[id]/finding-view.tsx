'use client';

import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { FindingActions } from '@/components/findings/finding-actions';
import { FindingBadges, FindingDetail, FindingPlaceholder } from '@/components/findings/finding-detail';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';

export function FindingView({ id }: { id: string }): ReactNode {
  const query = useApi('GET /findings/{id}', { id }, { refetchInterval: IDLE_POLL_MS });
  const finding = query.data;
  if (query.error?.status === 404) notFound();
  return (
    <div className="space-y-6">
      <PageHeader
        breadcrumb={[{ label: 'Findings', href: '/findings' }]}
        title={finding?.title ?? 'Finding'}
        badges={finding && <FindingBadges finding={finding} />}
        actions={finding && <FindingActions finding={finding} />}
      />
      <Card>{finding ? <FindingDetail finding={finding} /> : <FindingPlaceholder query={query} />}</Card>
    </div>
  );
}
