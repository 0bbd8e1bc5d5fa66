'use client';

import { FlaskConical, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { AUDIT_POLL_MS, IDLE_POLL_MS } from '@/components/api/polling';
import { toastError } from '@/components/api/toast-error';
import { Loaded } from '@/components/ui/loaded';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { TaskFileCard } from './task-file-card';
import { TaskFileDialog } from './task-file-dialog';

export function TasksView(): ReactNode {
  const files = useApi(
    'GET /task-files',
    {},
    {
      refetchInterval: ({ state }) => (state.data?.items.some(({ running }) => running) ? AUDIT_POLL_MS : IDLE_POLL_MS),
    },
  );
  const decoys = useApi('GET /decoys', {}).data;
  const setUp = useAction('POST /decoys');
  const [adding, setAdding] = useState(false);
  const lacksDecoys = decoys?.items.length === 0;
  const setUpButton = lacksDecoys && (
    <Button variant="primary" pending={setUp.isPending} onClick={() => setUp.mutate({}, { onError: toastError })}>
      Set up the decoys
    </Button>
  );

  return (
    <div className="max-w-5xl space-y-5">
      <PageHeader
        title="Synthetic tasks"
        description="Every sweep, an agent tries what the gateway should stop. Whatever gets through is a finding."
        actions={
          <>
            {files.data?.items.length !== 0 && setUpButton}
            <Button disabledReason={!decoys && 'Loading…'} onClick={() => setAdding(true)}>
              <Plus aria-hidden />
              New tasks
            </Button>
          </>
        }
      />
      <Loaded query={files}>
        {({ items }) =>
          items.length > 0 ? (
            items.map((file) => <TaskFileCard key={file.id} file={file} />)
          ) : (
            <Card>
              <EmptyState
                icon={FlaskConical}
                title="No defence has been tested"
                description={
                  lacksDecoys
                    ? 'This adds two harmless servers to the inventory, and a task for each of the gateway’s defences.'
                    : 'The decoys are set up. New tasks start from the shipped ones, and can go through your own gateway.'
                }
                action={setUpButton}
              />
            </Card>
          )
        }
      </Loaded>
      {adding && <TaskFileDialog example={decoys?.tasks} onClose={() => setAdding(false)} />}
    </div>
  );
}
