'use client';

import { useState, type ReactNode } from 'react';
import type { Reply } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { ServerLink } from '@/components/lists/server-link';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { DEPLOYED_STAGES, deployedStageSchema, STAGE_LABELS } from '@/lib/inventory/stages';

interface AdoptDialogProps {
  serverIds: string[];
  onRefused: (serverIds: string[]) => void;
  onClose: () => void;
}

function Outcome({ adopted, refused }: Reply<'POST /adoptions'>): ReactNode {
  return (
    <ul className="divide-y text-[13px]">
      {refused.map((server) => (
        <li key={server.id} className="py-3 first:pt-0 last:pb-0">
          <div className="flex justify-between gap-3">
            <ServerLink server={server} />
            <Badge tone="danger">Refused</Badge>
          </div>
          <ServerText text={server.message} className="text-muted" />
        </li>
      ))}
      {adopted.map((server) => (
        <li key={server.id} className="py-3 first:pt-0 last:pb-0">
          <div className="flex justify-between gap-3">
            <ServerLink server={server} tab="review" />
            <Badge tone="success">Adopted</Badge>
          </div>
          {server.gaps.length === 0 ? (
            <p className="text-muted">No gaps.</p>
          ) : (
            <details open={adopted.length <= 3} className="text-muted">
              <summary className="cursor-pointer">
                {countOf(server.gaps.length, 'gap')} to close before its provisional approval expires
              </summary>
              <ul className="mt-1 list-disc pl-8">
                {server.gaps.map((gap) => (
                  <li key={gap}>{gap}</li>
                ))}
              </ul>
            </details>
          )}
        </li>
      ))}
    </ul>
  );
}

export function AdoptDialog({ serverIds, onRefused, onClose }: AdoptDialogProps): ReactNode {
  const adopt = useAction('POST /adoptions');
  const [outcome, setOutcome] = useState<Reply<'POST /adoptions'> | null>(null);

  async function submit(form: FormData): Promise<false> {
    const stage = deployedStageSchema.parse(form.get('stage'));
    const reply = await adopt.mutateAsync({ body: { serverIds, stage, reason: textOf(form, 'reason') } });
    setOutcome(reply);
    onRefused(reply.refused.map(({ id }) => id));
    return false;
  }

  if (outcome) {
    const { adopted, refused } = outcome;
    return (
      <Dialog
        open
        onOpenChange={onClose}
        title={`${countOf(adopted.length, 'server')} adopted${refused.length > 0 ? `, ${refused.length} refused` : ''}`}
        footer={
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        }
      >
        <Outcome {...outcome} />
      </Dialog>
    );
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`Adopt ${countOf(serverIds.length, 'server')}`}
      description="For servers already in use. Each gets a baseline and a provisional approval that expires, and its gaps are listed."
      submitLabel="Adopt"
      onSubmit={submit}
    >
      <Field label="Stage" hint="Where they really run today.">
        <Select name="stage">
          {DEPLOYED_STAGES.map((stage) => (
            <option key={stage} value={stage}>
              {STAGE_LABELS[stage]}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Reason">
        <Textarea name="reason" required maxLength={2000} rows={3} />
      </Field>
    </FormDialog>
  );
}
