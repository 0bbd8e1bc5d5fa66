import { useState, type ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { StageActionDialog } from '@/components/servers/stage-action-dialog';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Time } from '@/components/ui/time';
import type { Decision } from '@/lib/approvals/schemas';
import { isDeployed, stageName } from '@/lib/inventory/stages';

export function Stopped(): ReactNode {
  const { server, whyNot } = useServer();
  const [reinstating, setReinstating] = useState(false);
  return (
    <>
      <Callout
        tone="warning"
        title={`This server is ${server.stage}, and may not be used`}
        actions={
          <Button size="sm" disabledReason={whyNot('stages:decide')} onClick={() => setReinstating(true)}>
            Reinstate
          </Button>
        }
      >
        {server.stage === 'suspended'
          ? 'A reviewer can reinstate it once the cause is gone. If it has changed since its approval, it needs re-approval.'
          : 'A reviewer can reinstate it to intake, where it needs new approvals.'}
      </Callout>
      {reinstating && <StageActionDialog action="reinstate" onClose={() => setReinstating(false)} />}
    </>
  );
}

/** Where the server stands today, which a table for its next stage does not say. */
export function Standing({ decision }: { decision: Decision }): ReactNode {
  const { stage, approval, changed } = useServer().server;
  if (!isDeployed(stage)) return null;
  const inDoubt = changed || decision.verdict === 'roll-back' || decision.verdict === 'reject';
  if (!approval || approval.expired || approval.provisional || inDoubt) return null;
  if (decision.kind !== 'promotion' || decision.revision !== 'live') return null;
  return (
    <p className="text-[13px] text-muted">
      It is in {stageName(stage)}, under an approval that lasts until <Time value={approval.expiresAt} format="date" />.
    </p>
  );
}
