'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { useServer } from '@/components/servers/server-context';
import { Loaded } from '@/components/ui/loaded';
import { Callout } from '@/components/ui/callout';
import { AudienceCard } from './audience-card';
import { CredentialsCard } from './credentials-card';
import { EndpointCard } from './endpoint-card';
import { EnforcementCard } from './enforcement-card';
import { RulesCard } from './rules/rules-card';
import { TestCallCard } from './test-call-card';

export function GatewayTab(): ReactNode {
  const { server, choice, whyNot } = useServer();
  const query = useApi('GET /servers/{id}/gateway', { id: server.id }, { refetchInterval: IDLE_POLL_MS });
  return (
    <Loaded query={query}>
      {(view) => (
        <div className="space-y-5">
          {choice === 'candidate' && (
            <Callout tone="info">A gateway serves only the live revision, which this tab shows.</Callout>
          )}
          <EnforcementCard view={view} />
          <EndpointCard view={view} />
          <div className="grid items-start gap-5 lg:grid-cols-2">
            <AudienceCard view={view} />
            <CredentialsCard view={view} />
          </div>
          <RulesCard />
          {!whyNot('calls:read') && <TestCallCard />}
        </div>
      )}
    </Loaded>
  );
}
