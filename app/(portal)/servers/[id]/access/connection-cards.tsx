'use client';

import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import type { AccessView, ConnectionView } from '@/lib/connections/schemas';
import { ConnectDialog } from './connect-dialog';
import { METHOD_LABELS } from './labels';

const STATES: Record<ConnectionView['state'], [string, Tone]> = {
  connected: ['Connected', 'success'],
  failing: ['Not renewing', 'warning'],
  lapsed: ['Lapsed', 'danger'],
};

function State({ connection }: { connection: ConnectionView }): ReactNode {
  const [label, tone] = STATES[connection.state];
  return <Badge tone={tone}>{label}</Badge>;
}

function Actions({ access, connection }: { access: AccessView; connection: ConnectionView }): ReactNode {
  const { server, choice } = useServer();
  const [dialog, setDialog] = useState<'connect' | 'remove' | null>(null);
  const disconnect = useAction('POST /servers/{id}/revisions/{revision}/disconnections');
  const refusal = useEditRefusal();
  const { purpose, name, state } = connection;
  const identity = purpose === 'test-identity' ? name : undefined;
  const close = (): void => setDialog(null);
  return (
    <>
      <Button
        size="sm"
        variant={state === 'lapsed' ? 'primary' : 'secondary'}
        disabledReason={refusal}
        onClick={() => setDialog('connect')}
      >
        Connect again
      </Button>
      <Button size="sm" variant="ghost" onClick={() => setDialog('remove')}>
        Remove
      </Button>
      {dialog === 'connect' && <ConnectDialog access={access} purpose={purpose} earlier={connection} onClose={close} />}
      <FormDialog
        open={dialog === 'remove'}
        onOpenChange={close}
        title={identity ? `Remove ${identity}` : 'Remove the sign-in'}
        description="Its tokens are forgotten, and revoked where the authorization server allows it. Audits run without it."
        submitLabel="Remove"
        danger
        onSubmit={() => disconnect.mutateAsync({ id: server.id, revision: choice, body: { identity } })}
      />
    </>
  );
}

function Connect({ access, purpose }: { access: AccessView; purpose: ConnectionView['purpose'] }): ReactNode {
  const [open, setOpen] = useState(false);
  const refusal = useEditRefusal();
  const forAudits = purpose === 'audit';
  return (
    <>
      <Button
        size="sm"
        variant={forAudits ? 'primary' : 'secondary'}
        disabledReason={refusal}
        onClick={() => setOpen(true)}
      >
        {forAudits ? 'Connect' : 'Add identity'}
      </Button>
      {open && <ConnectDialog access={access} purpose={purpose} earlier={null} onClose={() => setOpen(false)} />}
    </>
  );
}

export function SignInCard({ access }: { access: AccessView }): ReactNode {
  const { revision, hrefOf } = useServer();
  const { signIn } = access;
  const hasHeader = revision.credentials.some(({ location, stored }) => location === 'headers' && stored);
  return (
    <Card
      title="Sign-in for audits"
      actions={signIn ? <Actions access={access} connection={signIn} /> : <Connect access={access} purpose="audit" />}
    >
      {signIn ? (
        <DescriptionList
          items={[
            { label: 'State', value: <State connection={signIn} /> },
            ...(signIn.problem ? [{ label: 'Cause', value: <ServerText text={signIn.problem} /> }] : []),
            { label: 'Issuer', value: signIn.issuer && <ServerText mono text={signIn.issuer} /> },
            { label: 'Scopes', value: signIn.scopes[0] && <ServerText mono text={signIn.scopes.join(' ')} /> },
            {
              label: METHOD_LABELS[signIn.method],
              value: (
                <>
                  By <bdi>{signIn.connectedByName}</bdi>, <Time value={signIn.connectedAt} />
                </>
              ),
            },
          ]}
        />
      ) : (
        <p className="text-[13px] text-muted">
          {hasHeader ? 'Audits send a ' : 'Audits send no token. Connect if the server uses OAuth, or store a '}
          <Link className="link underline" href={`${hrefOf('settings')}#credentials`}>
            static header
          </Link>
          .
        </p>
      )}
    </Card>
  );
}

export function IdentitiesCard({ access }: { access: AccessView }): ReactNode {
  return (
    <Card flush title="Test identities" actions={<Connect access={access} purpose="test-identity" />}>
      <ul aria-label="Test identities" className="divide-y text-[13px]">
        {access.identities.map((identity) => (
          <li key={identity.name} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
            <div className="min-w-0 flex-1 basis-40">
              <ServerText truncate text={identity.name} className="font-medium" />
              <ServerText truncate text={`${identity.role} at ${identity.tenant}`} className="text-xs text-muted" />
              {identity.problem && <ServerText text={identity.problem} className="text-xs text-danger" />}
            </div>
            <State connection={identity} />
            <Actions access={access} connection={identity} />
          </li>
        ))}
        {access.identities.length === 0 && (
          <li className="px-4 py-3 text-muted">Add at least two accounts, of different roles or tenants.</li>
        )}
      </ul>
    </Card>
  );
}
