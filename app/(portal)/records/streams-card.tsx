'use client';

import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Pending } from '@/components/ui/pending';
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
      <ul aria-label="Streams" className="divide-y">
        {query.data?.items.map((stream) => <StreamRow key={stream.id} stream={stream} />) ?? (
          <li className="p-4">
            <Pending query={query} />
          </li>
        )}
        {query.data?.items.length === 0 && (
          <li className="px-4 py-8 text-center text-[13px] text-muted">Nothing is streamed.</li>
        )}
      </ul>
      {adding && <StreamDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
