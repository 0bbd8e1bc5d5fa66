'use client';

import { FileJson, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Callout } from '@/components/ui/callout';
import { EmptyState } from '@/components/ui/empty-state';
import { CardKeysCard } from './card-keys-card';
import { CasesCard } from './cases-card';
import { IdentitiesCard, SignInCard } from './connection-cards';
import { MatrixCard } from './matrix-card';
import { PermitsCard } from './permits-card';
import { ProbesCard } from './probes-card';

function Access(): ReactNode {
  const { server, revision, choice } = useServer();
  const query = useApi('GET /servers/{id}/revisions/{revision}/access', { id: server.id, revision: choice });
  const access = query.data;
  if (!access) return <Pending query={query} />;
  if (!access.hasAddress) return <ProbesCard access={access} />;
  const hasTools = revision.kind === 'hosted';
  return (
    <div className="space-y-5">
      {access.failedSignIn && (
        <Callout tone="danger" title="The sign-in was not completed">
          <ServerText text={access.failedSignIn} />
        </Callout>
      )}
      <div className="grid gap-5 lg:grid-cols-2">
        <SignInCard access={access} />
        <PermitsCard access={access} />
      </div>
      {hasTools && <MatrixCard access={access} />}
      <div className={hasTools ? 'grid gap-5 lg:grid-cols-2' : undefined}>
        <IdentitiesCard access={access} />
        {hasTools && <CasesCard access={access} />}
      </div>
      <ProbesCard access={access} />
      <CardKeysCard access={access} />
    </div>
  );
}

export function AccessTab(): ReactNode {
  const { revision, whyNot } = useServer();
  if (revision.kind === 'catalogue') {
    return (
      <EmptyState
        icon={FileJson}
        title="A saved catalogue lets nobody in"
        description="Give this server an address or a command, and audits will test who can reach it."
      />
    );
  }
  if (!whyNot('evidence:read')) return <Access />;
  return (
    <EmptyState
      icon={Lock}
      title="Access is restricted"
      description="It names test identities and resources, so only this server’s owner and reviewers can read it. The Findings tab shows what the probes proved."
    />
  );
}
