'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { AudiencePicker } from '@/components/gateway/audience-picker';
import { audienceText } from '@/components/gateway/audience-text';
import { Disclosure } from '@/components/ui/disclosure';
import { textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';
import type { Decision } from '@/lib/approvals/schemas';
import { stageName } from '@/lib/inventory/stages';
import { ToolChoice, type ToolChoiceProps } from './tool-choice';

export function toolCount({ tools }: Decision, allowed: string[]): string {
  return `${allowed.length} of ${countOf(new Set(tools.map(({ name }) => name)).size, 'tool')}`;
}

export function approverProgress({ approvedSoFar, approversNeeded }: Decision): string {
  if (approvedSoFar.length === 0) return `Needs ${countOf(approversNeeded, 'approver')}.`;
  const names = approvedSoFar.map(({ name }) => name).join(', ');
  return `Approved by ${names} so far: ${approvedSoFar.length} of ${approversNeeded}.`;
}

interface ApproveDialogProps extends ToolChoiceProps {
  requestId: string;
  onApproved: () => void;
  onClose: () => void;
}

export function ApproveDialog({ decision, requestId, onApproved, onClose, ...choice }: ApproveDialogProps): ReactNode {
  const { teamOfOne } = useMe();
  const approve = useAction('POST /requests/{id}/approvals');
  const [allowedTools, setAllowedTools] = useState(choice.allowedTools);
  const [audience, setAudience] = useState(decision.terms.audience);
  const [admits, setAdmits] = useState(decision.terms.admits);
  const { server } = useServer();
  const stage = stageName(decision.stage);

  async function submit(form: FormData): Promise<void> {
    const body = {
      basis: decision.basis,
      allowedTools,
      audience,
      admits,
      note: textOf(form, 'note'),
    };
    const { approval, approversStillNeeded } = await approve.mutateAsync({ id: requestId, body });
    toast.success(
      approval
        ? `Approved for ${stage}, with ${toolCount(decision, approval.allowedTools)}`
        : `Your approval is recorded. It needs ${countOf(approversStillNeeded, 'more approver')}.`,
    );
    if (approval) onApproved();
  }

  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title={`Approve for ${stage}`}
      description={`The approval covers the snapshot that you read, and no later change. ${approverProgress(decision)}`}
      submitLabel="Approve"
      onSubmit={submit}
    >
      {teamOfOne && <Callout tone="warning">Team-of-one mode is on, so no second person has to look at this.</Callout>}
      {decision.tools.length > 0 && (
        <ToolChoice
          decision={decision}
          allowedTools={allowedTools}
          onToolsChange={(names) => {
            setAllowedTools(names);
            choice.onToolsChange(names);
          }}
        />
      )}
      <Disclosure
        defaultOpen={decision.kind === 'promotion'}
        summary={
          <>
            <span className="font-medium">Who may use it</span>
            <span className="text-muted">{audienceText(admits)}</span>
          </>
        }
      >
        <AudiencePicker serverId={server.id} value={admits} names={decision.audienceNames} onChange={setAdmits} />
        <Field label="Audience" hint="In words, for the record and for other gateways.">
          <Input required maxLength={500} value={audience} onChange={(event) => setAudience(event.target.value)} />
        </Field>
      </Disclosure>
      <Field label="Note" optional>
        <Textarea name="note" rows={2} maxLength={2000} />
      </Field>
    </FormDialog>
  );
}
