'use client';

import { BellRing, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Pending } from '@/components/ui/pending';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { ChannelDialog } from './channel-dialog';
import { ChannelRow } from './channel-row';

export function ChannelsCard(): ReactNode {
  const query = useList('GET /alert-channels', {}, { refetchInterval: 5000 });
  const [adding, setAdding] = useState(false);
  const channels = query.data?.items;

  return (
    <Card
      flush
      title="Channels"
      description="A new channel is told of the alerts that are firing already."
      actions={
        <>
          <ExportButton list={query} />
          <Button variant="primary" onClick={() => setAdding(true)}>
            <Plus aria-hidden />
            New channel
          </Button>
        </>
      }
    >
      {!channels ? (
        <div className="p-4">
          <Pending query={query} />
        </div>
      ) : channels.length === 0 ? (
        <EmptyState
          icon={BellRing}
          title="Nobody is alerted"
          description="Add PagerDuty, Alertmanager, Slack, email or a webhook to hear of a critical finding at once."
        />
      ) : (
        <ul aria-label="Channels" className="divide-y">
          {channels.map((channel) => (
            <ChannelRow key={channel.id} channel={channel} />
          ))}
        </ul>
      )}
      {adding && <ChannelDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
