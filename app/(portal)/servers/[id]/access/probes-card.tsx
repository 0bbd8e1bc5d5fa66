'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import type { AccessView } from '@/lib/connections/schemas';
import { probeRows } from './probe-rows';

export function ProbesCard({ access }: { access: AccessView }): ReactNode {
  const { hrefOf } = useServer();
  const rows = probeRows(access.observed ?? {});
  const items = rows.map(({ label, text, observed }) => ({
    label,
    value: <ServerText text={text} limit={400} className={observed ? undefined : 'text-muted'} />,
  }));
  return (
    <Card
      title="What the probes saw"
      description="From the last audit. Anything wrong here is a finding."
      actions={
        <Button asChild size="sm">
          <Link href={hrefOf('findings')}>Open findings</Link>
        </Button>
      }
    >
      {rows.length > 0 ? <DescriptionList items={items} /> : <p className="text-[13px] text-muted">Nothing yet.</p>}
    </Card>
  );
}
