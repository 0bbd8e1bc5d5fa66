'use client';

import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { RemoveButton } from '@/components/setup/remove-button';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/ui/time';
import type { TaskFileView } from '@/lib/synthetic/schemas';
import { TaskFileDialog } from './task-file-dialog';
import { STATUS_LOOKS, TaskRow } from './task-row';

const WORST_FIRST = ['failed', 'error', 'not-tested', 'passed'] as const;

export function TaskFileCard({ file }: { file: TaskFileView }): ReactNode {
  const { id, name, enabled, running, gateway, dueAt, tasks } = file;
  const [editing, setEditing] = useState(false);
  const run = useAction('POST /task-files/{id}/runs');
  const remove = useAction('DELETE /task-files/{id}');
  const counts = WORST_FIRST.map((status) => ({
    ...STATUS_LOOKS[status],
    count: tasks.filter(({ lastRun }) => lastRun?.status === status).length,
  }));

  return (
    <>
      <Card
        flush
        title={
          <span className="flex flex-wrap items-center gap-2">
            <ServerText text={name} />
            {counts.map(
              ({ label, tone, count }) =>
                count > 0 && <Badge key={label} tone={tone}>{`${count} ${label.toLowerCase()}`}</Badge>,
            )}
          </span>
        }
        description={
          <>
            Through <ServerText text={gateway?.name ?? 'the Gatehouse gateway'} />.{' '}
            {!enabled ? (
              'Turned off.'
            ) : running ? (
              'Running…'
            ) : (
              <>
                Next run <Time value={dueAt} />.
              </>
            )}
          </>
        }
        actions={
          <>
            <RemoveButton
              name={name}
              title="Remove these tasks"
              description="Their runs are deleted and their findings close. Servers that rest on them will need other evidence that defences fire."
              onRemove={() => remove.mutateAsync({ id })}
            />
            <Button onClick={() => setEditing(true)}>Edit</Button>
            <Button
              pending={running || run.isPending}
              disabledReason={!enabled && 'Turn these tasks on first.'}
              onClick={() => run.mutate({ id }, { onError: toastError })}
            >
              Run now
            </Button>
          </>
        }
      >
        <ul aria-label={name} className="divide-y">
          {tasks.map((task) => (
            <li key={task.name} className="px-4 py-2.5">
              <TaskRow fileId={id} task={task} />
            </li>
          ))}
        </ul>
      </Card>
      {editing && <TaskFileDialog file={file} onClose={() => setEditing(false)} />}
    </>
  );
}
