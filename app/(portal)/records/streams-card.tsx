'use client';

import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { IntegrationList } from '@/components/setup/integration-list';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { StreamDialog } from './stream-dialog';
import { StreamRow } from './stream-row';

export function StreamsCard(): ReactNode {
  const query = useList('GET /streams', {}, { refetchInterval: 5000 });
  const [adding, setAdding] = useState(false);
  return (
    <Card
      flush
      title="Streams"
      description="Send the trail and the call log to a SIEM. What has not arrived is kept until it has."
      actions={
        <>
          <ExportButton list={query} />
          <Button onClick={() => setAdding(true)}>
            <Plus aria-hidden />
            New stream
          </Button>
        </>
      }
    >
      <IntegrationList
        label="Streams"
        query={query}
        render={(stream) => <StreamRow key={stream.id} stream={stream} />}
        empty={<p className="px-4 py-8 text-center text-[13px] text-muted">Nothing is streamed.</p>}
      />
      {adding && <StreamDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
