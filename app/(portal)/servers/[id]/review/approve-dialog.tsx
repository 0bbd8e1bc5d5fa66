'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { AudiencePicker } from '@/components/gateway/audience-picker';
import { textOf } from '@/components/servers/form-text';
import { PathPreview } from '@/components/servers/path-preview';
import { useServer } from '@/components/servers/server-context';
import { ToolPicker } from '@/components/servers/tool-picker';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';
import type { Decision } from '@/lib/approvals/schemas';
import { stageName } from '@/lib/inventory/stages';

export function approverProgress({ approvedSoFar, approversNeeded }: Decision): string {
  if (approvedSoFar.length === 0) return `Needs ${countOf(approversNeeded, 'approver')}.`;
  const names = approvedSoFar.map(({ name }) => name).join(', ');
  return `Approved by ${names} so far: ${approvedSoFar.length} of ${approversNeeded}.`;
}

export function ApproveDialog({
  decision,
  requestId,
  onApproved,
  onClose,
}: {
  decision: Decision;
  requestId: string;
  onApproved: () => void;
  onClose: () => void;
}): ReactNode {
  const { teamOfOne } = useMe();
  const approve = useAction('POST /requests/{id}/approvals');
  const [allowedTools, setAllowedTools] = useState(decision.terms.allowedTools);
  const [admits, setAdmits] = useState(decision.terms.admits);
  const { server } = useServer();
  const stage = stageName(decision.stage);

  async function submit(form: FormData): Promise<void> {
    const body = {
      basis: decision.basis,
      allowedTools,
      audience: textOf(form, 'audience'),
      admits,
      note: textOf(form, 'note'),
    };
    const { approval, approversStillNeeded } = await approve.mutateAsync({ id: requestId, body });
    toast.success(
      approval
        ? `Approved for ${stage}`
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
      <ToolPicker legend="Allowed tools" tools={decision.tools} selected={allowedTools} onChange={setAllowedTools} />
      {allowedTools.length === 0 && decision.tools.length > 0 && (
        <Callout tone="warning">No tool is chosen, so nobody may call this server.</Callout>
      )}
      <section className="space-y-1.5">
        <h3 className="text-[13px] font-medium">Exfiltration paths with these tools</h3>
        <PathPreview decision={decision} allowedTools={allowedTools} />
      </section>
      <AudiencePicker serverId={server.id} value={admits} names={decision.audienceNames} onChange={setAdmits} />
      <Field label="Audience" hint="In words, for the record and for other gateways.">
        <Input name="audience" required maxLength={500} defaultValue={decision.terms.audience} />
      </Field>
      <Field label="Note" optional>
        <Textarea name="note" rows={2} maxLength={2000} />
      </Field>
    </FormDialog>
  );
}
