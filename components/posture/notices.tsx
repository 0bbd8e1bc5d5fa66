import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Time } from '@/components/ui/time';
import type { Posture } from '@/lib/posture/schemas';

export function Notices({
  posture: { scheduler, intakeOnly },
}: {
  posture: Pick<Posture, 'scheduler' | 'intakeOnly'>;
}): ReactNode {
  return (
    <>
      {!scheduler.running && (
        <Callout tone="danger" title="The scheduler is stopped">
          No server is being re-audited, so these figures cannot be trusted.{' '}
          {scheduler.lastSeenAt && (
            <>
              It was last seen <Time value={scheduler.lastSeenAt} />.{' '}
            </>
          )}
          Ask an admin to restart Gatehouse’s worker.
        </Callout>
      )}
      {intakeOnly && (
        <Callout title="Showing intake only">
          Nothing is deployed yet. Once a server is approved for sandbox, this page shows the deployed fleet and the
          servers that a registry lists.
        </Callout>
      )}
    </>
  );
}
