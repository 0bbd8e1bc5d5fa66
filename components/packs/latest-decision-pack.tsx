'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/ui/time';
import { headlineOf } from '@/lib/packs/headline';
import { PackLinks } from './pack-links';

/** The pack of the decision that the server stands on: its approval or its rejection. Nothing while it has neither. */
export function LatestDecisionPack(): ReactNode {
  const { id, stage, approval } = useServer().server;
  const enabled = stage === 'rejected';
  const rejection = useApi('GET /servers/{id}/rejections', { id, query: { limit: 1 } }, { enabled }).data?.items[0];
  const decision = enabled ? rejection && { ...rejection, kind: rejection.scope, stage: null } : approval;
  if (!decision) return null;
  return (
    <Card
      title="Decision pack"
      description={
        <>
          {headlineOf(decision)}, <Time value={decision.createdAt} format="date" />
        </>
      }
    >
      <PackLinks withKey decisionId={decision.id} />
    </Card>
  );
}
