'use client';

import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { Button, type ButtonProps } from '@/components/ui/button';
import { isAudited } from '@/lib/inventory/stages';
import { useServer } from './server-context';

export function AuditButton({ size }: Pick<ButtonProps, 'size'>): ReactNode {
  const { server, revision, whyNot } = useServer();
  const audit = useAction('POST /servers/{id}/runs');
  const refusal = whyNot('audits:run') ?? (!isAudited(server.stage) && `A ${server.stage} server is not audited.`);
  const busy = audit.isPending || revision.activeRun !== null;
  return (
    <Button
      size={size}
      pending={busy}
      disabledReason={refusal}
      onClick={() => audit.mutate({ id: server.id }, { onError: toastError })}
    >
      {!busy && <RefreshCw aria-hidden />}
      Audit now
    </Button>
  );
}
