'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { BodyOf } from '@/components/api/client';
import { useAction, useApi } from '@/components/api/hooks';
import { ReasonDialog } from '@/components/forms/reason-dialog';
import { Field } from '@/components/ui/field';
import { RadioGroup } from '@/components/ui/radio-group';
import { Select } from '@/components/ui/select';
import { LADDER, rung, STAGE_LABELS } from '@/lib/inventory/stages';
import { useServer } from './server-context';
import { ToolPicker } from './tool-picker';

type Rollback = BodyOf<'POST /servers/{id}/rollbacks'>;

export function RollBackDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { server } = useServer();
  const approvals = useApi('GET /servers/{id}/approvals', { id: server.id, query: { limit: 50 } });
  const rollBack = useAction('POST /servers/{id}/rollbacks');
  const reached = rung(server.approval?.stage ?? 'intake');
  const lower = LADDER.slice(0, reached);
  const earlier = (approvals.data?.items ?? []).filter(
    (one) =>
      !one.expired &&
      rung(one.stage) <= reached &&
      (one.revision.id !== server.live.id ||
        (rung(one.stage) < reached && one.snapshotDigest === server.approval?.snapshotDigest)),
  );
  const whyNoEarlier = approvals.data
    ? 'No earlier approval can be restored.'
    : (approvals.error?.message ?? 'Looking for earlier approvals…');
  const allowed = server.approval?.allowedTools ?? [];

  const [to, setTo] = useState<Rollback['to']>('stage');
  const [stage, setStage] = useState(lower.at(-1) ?? 'intake');
  const [chosenApproval, setChosenApproval] = useState<string>();
  const [withhold, setWithhold] = useState<string[]>([]);
  const approvalId = chosenApproval ?? earlier[0]?.id ?? '';

  async function submit(reason: string): Promise<void> {
    const bodies: Record<Rollback['to'], Rollback> = {
      approval: { to: 'approval', approvalId, reason },
      stage: { to: 'stage', stage, reason },
      'fewer-tools': { to: 'fewer-tools', withhold, reason },
    };
    await rollBack.mutateAsync({ id: server.id, body: bodies[to] });
    toast.success('Rolled back');
  }

  return (
    <ReasonDialog
      onClose={onClose}
      title="Roll back this server"
      description="It takes effect at once. Going forward again needs a new approval."
      submitLabel="Roll back"
      danger
      disabledReason={to === 'fewer-tools' && withhold.length === 0 && 'Choose the tools to withhold.'}
      onSubmit={submit}
    >
      <RadioGroup
        aria-label="How to roll back"
        value={to}
        onValueChange={setTo}
        options={[
          { value: 'stage', label: 'To a lower stage' },
          {
            value: 'approval',
            label: 'To an earlier approval',
            disabled: earlier.length === 0,
            hint: earlier.length === 0 ? whyNoEarlier : 'Restores its revision, stage and allowed tools.',
          },
          {
            value: 'fewer-tools',
            label: 'Withhold tools',
            disabled: allowed.length === 0,
            hint: allowed.length === 0 ? 'The approval allows no tools.' : 'Keeps the stage and allows fewer tools.',
          },
        ]}
      />
      {to === 'stage' && (
        <Field label="Stage">
          <Select value={stage} onChange={(event) => setStage(event.target.value as typeof stage)}>
            {lower.map((one) => (
              <option key={one} value={one}>
                {STAGE_LABELS[one]}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {to === 'approval' && (
        <Field label="Approval">
          <Select value={approvalId} onChange={(event) => setChosenApproval(event.target.value)}>
            {earlier.map((one) => (
              <option key={one.id} value={one.id}>
                {STAGE_LABELS[one.stage]}, {new Date(one.createdAt).toLocaleString()}: {one.revision.target}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {to === 'fewer-tools' && (
        <ToolPicker
          legend="Tools to withhold"
          tools={allowed.map((name) => ({ name }))}
          selected={withhold}
          onChange={setWithhold}
        />
      )}
    </ReasonDialog>
  );
}
