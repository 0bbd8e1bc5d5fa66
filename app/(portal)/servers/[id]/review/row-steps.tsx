'use client';

import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { ExceptionFields, exceptionTermsFrom } from '@/components/findings/exception-fields';
import { AddEvidenceDialog } from '@/components/servers/add-evidence-dialog';
import { AuditButton } from '@/components/servers/audit-button';
import { useServer, type Tab } from '@/components/servers/server-context';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/form-dialog';
import type { Decision } from '@/lib/approvals/schemas';
import type { NextAction, TableRow } from '@/lib/approvals/table/schemas';
import { RowMaterial } from './row-material';

interface RowProps {
  row: TableRow;
  decision: Decision;
}

function ExceptionDialog({ row, decision, onClose }: RowProps & { onClose: () => void }): ReactNode {
  const { server } = useServer();
  const except = useAction('POST /servers/{id}/exceptions');
  async function submit(form: FormData): Promise<void> {
    const body = { ...exceptionTermsFrom(form), row: row.id, snapshotDigest: decision.snapshotDigest ?? '' };
    await except.mutateAsync({ id: server.id, body });
    toast.success('Exception granted');
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Grant an exception"
      description={`Accepts that “${row.title}” is not met, until a date or until the server changes.`}
      submitLabel="Grant exception"
      onSubmit={submit}
    >
      <ExceptionFields defaultOwnerId={server.owner?.id ?? null} />
    </FormDialog>
  );
}

export function RowSteps({ row, decision }: RowProps): ReactNode {
  const { server, hrefOf, whyNot } = useServer();
  const [dialog, setDialog] = useState<'evidence' | 'exception' | null>(null);
  const signOff = useAction('POST /servers/{id}/sign-offs');
  const { revision, stage, basis, refusals, snapshotDigest } = decision;
  const close = (): void => setDialog(null);

  const linkTo = (tab: Tab, label: string, part = ''): ReactNode => (
    <Button asChild size="sm">
      <Link href={hrefOf(tab) + part}>{label}</Link>
    </Button>
  );
  const controls: Record<NextAction, ReactNode> = {
    record: linkTo('settings', 'Open settings'),
    worksheet: linkTo('worksheet', 'Open worksheet'),
    findings: linkTo('findings', 'Open findings'),
    behaviour: linkTo('behaviour', 'Open behaviour'),
    'supply-chain': linkTo('supply-chain', 'Open supply chain'),
    'test-setup': linkTo('settings', 'Open test set-up', '#samples'),
    access: linkTo('access', 'Open access'),
    gateway: linkTo('gateway', 'Open gateway rules', '#rules'),
    'call-log': linkTo('gateway', 'Open test call', '#test-call'),
    tasks: !whyNot('tasks:read') && (
      <Button asChild size="sm">
        <Link href="/tasks">Open tasks</Link>
      </Button>
    ),
    'review-evidence': linkTo('evidence', 'Open evidence'),
    audit: <AuditButton size="sm" />,
    evidence: (
      <Button size="sm" disabledReason={whyNot('evidence:add')} onClick={() => setDialog('evidence')}>
        Add evidence
      </Button>
    ),
    'sign-off': (
      <Button
        size="sm"
        variant={refusals.review ? 'secondary' : 'primary'}
        pending={signOff.isPending}
        disabledReason={refusals.review}
        onClick={() => signOff.mutate({ id: server.id, body: { row: row.id, revision, stage, basis } })}
      >
        Mark reviewed
      </Button>
    ),
    wait: null,
  };

  return (
    <>
      {row.next[0]?.action === 'sign-off' && <RowMaterial row={row} decision={decision} />}
      {row.next.map(({ action, text }, index) => (
        <div key={index} className="flex flex-wrap items-center justify-end gap-2 rounded-md bg-canvas px-3 py-1.5">
          <p className="min-w-0 flex-1 basis-56 wrap-anywhere">{text}</p>
          {controls[action]}
        </div>
      ))}
      {signOff.error && signOff.variables?.body.basis === basis && (
        <Callout tone="danger" title="It was not marked as reviewed">
          {signOff.error.message}
        </Callout>
      )}
      {row.exceptable && snapshotDigest && !whyNot('findings:triage') && (
        <Button
          size="sm"
          variant="ghost"
          className="-ml-2.5"
          disabledReason={refusals.review}
          onClick={() => setDialog('exception')}
        >
          Grant exception
        </Button>
      )}
      {dialog === 'evidence' && <AddEvidenceDialog row={row.id} onClose={close} />}
      {dialog === 'exception' && <ExceptionDialog row={row} decision={decision} onClose={close} />}
    </>
  );
}
