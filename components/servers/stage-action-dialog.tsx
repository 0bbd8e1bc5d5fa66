'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { ReasonDialog } from '@/components/forms/reason-dialog';
import { Field } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { Select } from '@/components/ui/select';
import { DEPLOYED_STAGES, STAGE_LABELS, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { RollBackDialog } from './roll-back-dialog';
import { useServer } from './server-context';

export const STAGE_ACTION_LABELS = {
  suspend: 'Suspend',
  reinstate: 'Reinstate',
  'roll-back': 'Roll back',
  adopt: 'Adopt',
  reject: 'Reject',
  retire: 'Retire',
};
export type StageAction = keyof typeof STAGE_ACTION_LABELS;

const MOVES = {
  suspend: {
    route: 'POST /servers/{id}/suspensions',
    done: 'Server suspended',
    effect: 'Its approval stops being served at once. Audits go on, and a reviewer can reinstate it in one step.',
  },
  reinstate: {
    route: 'POST /servers/{id}/reinstatements',
    done: 'Server reinstated',
    effect: 'It returns to intake and needs new approvals.',
  },
  reject: {
    route: 'POST /servers/{id}/rejections',
    done: 'Server rejected',
    effect: 'It may not be used and is no longer audited. Its evidence and history stay.',
  },
  retire: {
    route: 'POST /servers/{id}/retirements',
    done: 'Server retired',
    effect: 'For a server that is no longer used. Audits stop and its findings close. Its history stays.',
  },
} as const;

function MoveDialog({ action, onClose }: { action: keyof typeof MOVES; onClose: () => void }): ReactNode {
  const { server } = useServer();
  const { route, done, effect } = MOVES[action];
  const move = useAction(route);
  const returnsTo = action === 'reinstate' && server.stage === 'suspended' && server.suspendedFrom;
  return (
    <ReasonDialog
      onClose={onClose}
      title={`${STAGE_ACTION_LABELS[action]} this server`}
      description={
        returnsTo ? `It returns to ${stageName(returnsTo)}, if the cause of its suspension is gone.` : effect
      }
      submitLabel={STAGE_ACTION_LABELS[action]}
      danger={action !== 'reinstate'}
      confirmName={action === 'reject' || action === 'retire' ? server.name : undefined}
      onSubmit={(reason) => move.mutateAsync({ id: server.id, body: { reason } }).then(() => toast.success(done))}
    />
  );
}

function AdoptDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { server } = useServer();
  const [stage, setStage] = useState<DeployedStage>('sandbox');
  const adopt = useAction('POST /adoptions');
  async function submit(reason: string): Promise<void> {
    const { adopted, refused } = await adopt.mutateAsync({ body: { serverIds: [server.id], stage, reason } });
    if (refused[0]) throw new Error(refused[0].message);
    const gaps = adopted[0]?.gaps.length;
    toast.success('Server adopted', {
      description: gaps ? `Review shows ${countOf(gaps, 'gap')} to close.` : undefined,
    });
  }
  return (
    <ReasonDialog
      onClose={onClose}
      title="Adopt this server"
      description="For a server that is already in use. Today’s snapshot becomes its baseline, under a provisional approval that expires."
      submitLabel="Adopt"
      onSubmit={submit}
    >
      <Field label="Stage it is used at">
        <Select value={stage} onChange={(event) => setStage(event.target.value as DeployedStage)}>
          {DEPLOYED_STAGES.map((one) => (
            <option key={one} value={one}>
              {STAGE_LABELS[one]}
            </option>
          ))}
        </Select>
      </Field>
    </ReasonDialog>
  );
}

export function StageActionDialog({ action, onClose }: { action: StageAction; onClose: () => void }): ReactNode {
  if (action === 'adopt') return <AdoptDialog onClose={onClose} />;
  if (action === 'roll-back') return <RollBackDialog onClose={onClose} />;
  return <MoveDialog action={action} onClose={onClose} />;
}
