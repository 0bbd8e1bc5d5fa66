'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import type { GatewayView } from '@/lib/gateway/enforcement/gateway-view';
import { CredentialDialog, type CredentialProps } from './credential-dialog';

const KINDS = {
  own: { title: 'Your own', hint: 'Used for your calls only, ahead of the shared one.' },
  shared: { title: 'Shared', hint: 'Used for workloads, and for people in the audience who have none of their own.' },
} as const;

function CredentialRow({ whose, credentials, refusal }: CredentialProps & { refusal: string | null }): ReactNode {
  const { server, whyNot } = useServer();
  const remove = useAction(`DELETE /servers/{id}/${whose}-credential` as const);
  const [dialog, setDialog] = useState<'set' | 'remove' | null>(null);
  const close = (): void => setDialog(null);
  const credential = credentials[whose];
  const { title, hint } = KINDS[whose];
  return (
    <section aria-label={`${title} credential`} className="flex flex-wrap items-start gap-2">
      <div className="min-w-0 flex-1 basis-48 space-y-0.5 text-[13px]">
        <h3 className="flex items-center gap-2 font-medium">
          {title}
          {!credential && <Badge>Not set</Badge>}
          {credential?.state === 'connected' && <Badge tone="success">Set</Badge>}
          {credential?.state === 'failing' && <Badge tone="warning">Not renewed</Badge>}
          {credential?.state === 'lapsed' && <Badge tone="danger">Lapsed</Badge>}
        </h3>
        <p className="text-muted">{hint}</p>
        {credential && (
          <p className="text-muted">
            Set by <bdi>{credential.connectedByName}</bdi>, <Time value={credential.connectedAt} />.
          </p>
        )}
        {credential && credential.scopes.length > 0 && (
          <ServerText mono text={credential.scopes.join(' ')} limit={200} />
        )}
        {credential?.problem && <ServerText text={credential.problem} className="block text-warning" />}
      </div>
      <Button size="sm" disabledReason={refusal} onClick={() => setDialog('set')}>
        {credential ? 'Replace' : 'Set'}
      </Button>
      {credential && (
        <Button
          size="sm"
          disabledReason={whose === 'shared' && whyNot('callers:manage')}
          onClick={() => setDialog('remove')}
        >
          Remove
        </Button>
      )}
      {dialog === 'set' && <CredentialDialog {...{ whose, credentials }} onClose={close} />}
      <FormDialog
        danger
        open={dialog === 'remove'}
        onOpenChange={close}
        title={`Remove ${whose === 'own' ? 'your' : 'the shared'} credential?`}
        description="The gateway stops using it within 5 seconds."
        submitLabel="Remove"
        onSubmit={() => remove.mutateAsync({ id: server.id }).then(() => toast.success('Credential removed.'))}
      />
    </section>
  );
}

export function CredentialsCard({ view: { credentials, audience } }: { view: GatewayView }): ReactNode {
  const { whyNot } = useServer();
  const { needed, slots, failedSignIn, peopleWithOwn } = credentials;
  const need = needed ? 'A call with neither of these is denied.' : 'This server is not known to need one.';
  return (
    <Card title="Upstream credentials" description={`${need} Those for audits are never used for calls.`}>
      {slots.length > 0 && (
        <div className="space-y-4">
          {failedSignIn && (
            <Callout tone="danger" title="The sign-in failed">
              <ServerText text={failedSignIn} />
            </Callout>
          )}
          <CredentialRow
            whose="own"
            credentials={credentials}
            refusal={audience?.includesCaller ? null : 'You are not in this stage’s audience.'}
          />
          <CredentialRow whose="shared" credentials={credentials} refusal={whyNot('callers:manage')} />
          {peopleWithOwn > 0 && <p className="text-xs text-muted">People with their own: {peopleWithOwn}</p>}
        </div>
      )}
    </Card>
  );
}
