'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import type { GatewayView } from '@/lib/gateway/enforcement/gateway-view';

export function AudienceCard({ view: { audience, allowedTools } }: { view: GatewayView }): ReactNode {
  const { server, hrefOf } = useServer();
  const description = (
    <>
      Both are terms of the approval, which is given under{' '}
      <Link href={hrefOf('review')} className="link">
        Review
      </Link>
      .
    </>
  );
  if (!audience) {
    return (
      <Card title="Audience and tools" description={description}>
        <p className="text-[13px] text-muted">It has no approval, so nobody may call it.</p>
      </Card>
    );
  }
  const lists = {
    Audience: audience.everyone ? ['Everyone with a gateway token'] : [],
    Owner: audience.everyone ? [] : [server.owner?.name ?? 'Nobody'],
    Groups: audience.groups,
    People: audience.people.map(({ name }) => name),
    Workloads: audience.workloads.map(({ name }) => name),
    'Synthetic identity': audience.synthetic ? ['Let in while a task needs it'] : [],
  };
  const members = Object.entries(lists)
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => ({ label, value: <ServerText text={names.join(', ')} limit={400} /> }));
  const tools = allowedTools.length > 0 ? <ServerText mono text={allowedTools.join(', ')} limit={400} /> : 'None';
  return (
    <Card title="Audience and tools" description={description}>
      <DescriptionList items={[...members, { label: 'Allowed tools', value: tools }]} />
    </Card>
  );
}
