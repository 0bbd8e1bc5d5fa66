'use client';

import type { ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { Button } from '@/components/ui/button';

export function TestButton({ label }: { label: string }): ReactNode {
  const { server, revision, choice } = useServer();
  const test = useAction('POST /servers/{id}/revisions/{revision}/tests');
  return (
    <Button
      pending={test.isPending || revision.activeRun !== null}
      disabledReason={useEditRefusal('audits:run')}
      onClick={() => test.mutate({ id: server.id, revision: choice }, { onError: toastError })}
    >
      {label}
    </Button>
  );
}
