'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Textarea } from '@/components/ui/textarea';
import { can, refusal } from '@/lib/access/permissions';
import { statusAfter } from '@/lib/findings/lifecycle';
import type { FindingView } from '@/lib/findings/schemas';
import { ExceptionFields, exceptionTermsFrom } from './exception-fields';

type DialogName = 'comment' | 'accept' | 'dismiss' | 'reopen';

const NEVER_CRITICAL = 'A critical finding cannot be accepted. Have it repaired, or suspend the server.';

function ReasonField(): ReactNode {
  return (
    <Field label="Reason">
      <Textarea name="reason" required maxLength={2000} rows={3} />
    </Field>
  );
}

export function FindingActions({ finding }: { finding: FindingView }): ReactNode {
  const me = useMe();
  const { id, status, server, triageRefusal } = finding;
  // The digest is that of the evidence on show when the dialog opened, whatever polling has brought since.
  const [opened, setOpened] = useState<{ name: DialogName; evidenceDigest: string } | null>(null);
  const acknowledge = useAction('POST /findings/{id}/acknowledgements');
  const comment = useAction('POST /findings/{id}/comments');
  const accept = useAction('POST /findings/{id}/exceptions');
  const dismiss = useAction('POST /findings/{id}/false-positives');
  const reopen = useAction('POST /findings/{id}/reopenings');

  const answerRefusal = refusal(me, 'findings:answer', server);
  const triages = can(me, 'findings:triage');
  const evidenceDigest = opened?.evidenceDigest ?? '';
  const opener = (name: DialogName) => () => setOpened({ name, evidenceDigest: finding.evidenceDigest });
  const dialog = (name: DialogName) => ({ open: opened?.name === name, onOpenChange: () => setOpened(null) });

  return (
    <>
      <Button disabledReason={answerRefusal} onClick={opener('comment')}>
        Comment
      </Button>
      {triages && statusAfter(status, 'lapse') && <Button onClick={opener('reopen')}>Reopen</Button>}
      {triages && statusAfter(status, 'dismiss') && (
        <Button disabledReason={triageRefusal} onClick={opener('dismiss')}>
          Mark false positive
        </Button>
      )}
      {triages && statusAfter(status, 'accept') && (
        <Button
          disabledReason={finding.severity === 'critical' ? NEVER_CRITICAL : triageRefusal}
          onClick={opener('accept')}
        >
          Accept risk
        </Button>
      )}
      {statusAfter(status, 'acknowledge') && (
        <Button
          variant="primary"
          disabledReason={answerRefusal}
          pending={acknowledge.isPending}
          onClick={() => acknowledge.mutate({ id, body: {} }, { onError: (error) => toast.error(error.message) })}
        >
          Acknowledge
        </Button>
      )}

      <FormDialog
        {...dialog('comment')}
        title="Comment on this finding"
        submitLabel="Add comment"
        onSubmit={(form) => comment.mutateAsync({ id, body: { text: String(form.get('text')) } })}
      >
        <Field label="Comment" hint="Everyone who can read findings sees it.">
          <Textarea name="text" required maxLength={4000} rows={4} />
        </Field>
      </FormDialog>
      <FormDialog
        {...dialog('accept')}
        title="Accept this risk"
        description="The finding stops blocking approval until the exception ends. It still counts against the pass rate."
        submitLabel="Accept risk"
        onSubmit={(form) => accept.mutateAsync({ id, body: { ...exceptionTermsFrom(form), evidenceDigest } })}
      >
        <ExceptionFields defaultOwnerId={server.ownerId} />
      </FormDialog>
      <FormDialog
        {...dialog('dismiss')}
        title="Mark as a false positive"
        description="It no longer counts against the server, for as long as its evidence stays the same."
        submitLabel="Mark false positive"
        onSubmit={(form) => dismiss.mutateAsync({ id, body: { reason: String(form.get('reason')), evidenceDigest } })}
      >
        <ReasonField />
      </FormDialog>
      <FormDialog
        {...dialog('reopen')}
        title="Reopen this finding"
        description="Its acknowledgement, exception or false-positive mark ends."
        submitLabel="Reopen"
        onSubmit={(form) => reopen.mutateAsync({ id, body: { reason: String(form.get('reason')) } })}
      >
        <ReasonField />
      </FormDialog>
    </>
  );
}
