'use client';

import { BellRing, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { IntegrationList } from '@/components/setup/integration-list';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { ChannelDialog } from './channel-dialog';
import { ChannelRow } from './channel-row';

export function ChannelsCard(): ReactNode {
  const query = useList('GET /alert-channels', {}, { refetchInterval: 5000 });
  const [adding, setAdding] = useState(false);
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
      <IntegrationList
        label="Channels"
        query={query}
        render={(channel) => <ChannelRow key={channel.id} channel={channel} />}
        empty={
          <EmptyState
            icon={BellRing}
            title="Nobody is alerted"
            description="Add PagerDuty, Alertmanager, Slack, email or a webhook to hear of a critical finding at once."
          />
        }
      />
      {adding && <ChannelDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
