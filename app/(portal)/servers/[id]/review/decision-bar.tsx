'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { ReasonDialog } from '@/components/forms/reason-dialog';
import { useServer } from '@/components/servers/server-context';
import { StageActionDialog } from '@/components/servers/stage-action-dialog';
import { Button } from '@/components/ui/button';
import type { Decision } from '@/lib/approvals/schemas';
import { isDeployed, stageName } from '@/lib/inventory/stages';
import { ApproveDialog, approverProgress, toolCount } from './approve-dialog';
import type { ToolChoiceProps } from './tool-choice';

type Step = 'request' | 'approve' | 'request-changes' | 'reject' | 'roll-back' | 'suspend';

interface DecisionBarProps extends ToolChoiceProps {
  onApproved: () => void;
}

function requestLabel({ kind, stage }: Decision): string {
  return `Request ${kind === 're-approval' ? 're-approval' : stageName(stage)}`;
}

function StepDialog({
  step,
  decision,
  onApproved,
  onClose,
  ...choice
}: DecisionBarProps & { step: Step; onClose: () => void }): ReactNode {
  const { server } = useServer();
  const send = useAction('POST /servers/{id}/requests');
  const sendBack = useAction('POST /requests/{id}/change-requests');
  const reject = useAction('POST /requests/{id}/rejections');
  const { stage, revision, request } = decision;

  if (step === 'roll-back' || step === 'suspend') return <StageActionDialog action={step} onClose={onClose} />;
  if (step === 'request' || !request) {
    return (
      <ReasonDialog
        onClose={onClose}
        title={requestLabel(decision)}
        description="Reviewers see it in their inbox. You can go on meeting criteria while it is open."
        label="Note"
        optional
        submitLabel="Send request"
        onSubmit={(note) =>
          send.mutateAsync({ id: server.id, body: { stage, revision, note } }).then(() => toast.success('Request sent'))
        }
      />
    );
  }
  const { id } = request;
  if (step === 'approve')
    return <ApproveDialog {...choice} decision={decision} requestId={id} onApproved={onApproved} onClose={onClose} />;
  if (step === 'request-changes') {
    return (
      <ReasonDialog
        onClose={onClose}
        title="Request changes"
        description="The request goes back to the owner, who can send it again."
        label="What should change"
        submitLabel="Request changes"
        onSubmit={(reason) =>
          sendBack.mutateAsync({ id, body: { reason } }).then(() => toast.success('Sent back to the owner'))
        }
      />
    );
  }
  return (
    <ReasonDialog
      onClose={onClose}
      title={revision === 'candidate' ? 'Reject the candidate' : 'Reject this server'}
      description={
        revision === 'candidate'
          ? 'The candidate is discarded. The live revision stays as it is.'
          : 'The whole server is rejected and may not be used at any stage. To turn down only this request, request changes.'
      }
      submitLabel="Reject"
      confirmName={server.name}
      onSubmit={(reason) => reject.mutateAsync({ id, body: { reason } }).then(() => toast.success('Rejected'))}
    />
  );
}

export function DecisionBar({ decision, onApproved, ...choice }: DecisionBarProps): ReactNode {
  const me = useMe();
  const { server, whyNot } = useServer();
  // A dialog acts on the table that was on screen when it opened.
  const [opened, setOpened] = useState<{ step: Step; decision: Decision } | null>(null);
  const withdraw = useAction('DELETE /requests/{id}');
  const open = (step: Step) => () => setOpened({ step, decision });
  const { request, refusals, verdict } = decision;
  const decides = !whyNot('stages:decide');
  // Anyone else answers a request with a reason, by rejecting it or asking for changes.
  const ownRequest = request?.requestedBy && [request.requestedBy.id, server.owner?.id].includes(me.id);
  const status = request
    ? (decides && refusals.approve) || `Awaiting review. ${approverProgress(decision)}`
    : (refusals.request ?? 'No request is open. Send one, and a reviewer will decide.');

  return (
    <div role="group" aria-label="Decision" className="flex flex-wrap items-center justify-end gap-2">
      <p
        title={status}
        className="line-clamp-2 min-w-0 grow basis-full text-xs wrap-anywhere text-muted sm:basis-56 sm:text-[13px]"
      >
        {status}
      </p>
      {decides && verdict === 'roll-back' && isDeployed(server.stage) && (
        <>
          <Button variant="danger" onClick={open('roll-back')}>
            Roll back
          </Button>
          <Button variant="danger" onClick={open('suspend')}>
            Suspend
          </Button>
        </>
      )}
      {!request && (
        <Button variant="primary" disabledReason={refusals.request} onClick={open('request')}>
          {requestLabel(decision)}
        </Button>
      )}
      {ownRequest && !whyNot('stages:request') && (
        <Button
          variant="ghost"
          pending={withdraw.isPending}
          onClick={() =>
            withdraw.mutateAsync({ id: request.id }).then(() => toast.success('Request withdrawn'), toastError)
          }
        >
          Withdraw
        </Button>
      )}
      {request && decides && (
        <>
          {decision.tools.length > 0 && verdict !== 'roll-back' && verdict !== 'reject' && (
            <a href="#tools" className="link mr-1 text-[13px] max-sm:hidden">
              Allows {toolCount(decision, choice.allowedTools)}
            </a>
          )}
          <Button onClick={open('reject')}>Reject</Button>
          <Button onClick={open('request-changes')}>Request changes</Button>
          <Button variant="primary" disabledReason={refusals.approve} onClick={open('approve')}>
            Approve
          </Button>
        </>
      )}
      {opened && <StepDialog {...choice} {...opened} onApproved={onApproved} onClose={() => setOpened(null)} />}
    </div>
  );
}
