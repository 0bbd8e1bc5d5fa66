'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { linesOf, textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { DescriptionList } from '@/components/ui/description-list';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Textarea } from '@/components/ui/textarea';
import { Time } from '@/components/ui/time';
import { useSetup } from './use-setup';

const ROUTE = '/servers/{id}/revisions/{revision}/listing-network';

function AuthoriseDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { server, revision, choice } = useServer();
  const [{ epoch, listingNetwork, credentials }] = useState(revision);
  const [confirmed, setConfirmed] = useState(false);
  const authorise = useAction(`PUT ${ROUTE}`);
  const stored = credentials.filter((slot) => slot.stored).map(({ name }) => name);

  async function submit(form: FormData): Promise<void> {
    const body = { hosts: linesOf(textOf(form, 'hosts')), nonProductionKey: true as const, epoch };
    await authorise.mutateAsync({ id: server.id, revision: choice, body });
    toast.success('Authorised. An audit is queued.');
  }

  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Authorise a network for listing"
      description="Every audit will let this server’s code reach these hosts, with its stored credentials, while it lists its tools."
      submitLabel="Authorise"
      disabledReason={!confirmed && 'Confirm that no production key is stored.'}
      onSubmit={submit}
    >
      <Field label="Hosts" hint="One a line: api.example.com, api.example.com:8443 or *.example.com.">
        <Textarea
          name="hosts"
          required
          spellCheck={false}
          className="font-mono"
          defaultValue={listingNetwork?.hosts.join('\n')}
        />
      </Field>
      <Checkbox
        label="No stored credential is a production one"
        hint={
          stored.length > 0 ? `Stored: ${stored.join(', ')}` : 'None is stored. Storing one ends this authorisation.'
        }
        checked={confirmed}
        onCheckedChange={setConfirmed}
      />
    </FormDialog>
  );
}

export function ListingNetworkCard(): ReactNode {
  const { server, revision, choice } = useServer();
  const [dialog, setDialog] = useState<'authorise' | 'withdraw' | null>(null);
  const withdraw = useAction(`DELETE ${ROUTE}`);
  const conflict = useSetup().query.data?.listingRefusal;
  const refusal = useEditRefusal('network:authorise') ?? conflict;
  const withdrawRefusal = useEditRefusal();
  const network = revision.listingNetwork;
  const close = (): void => setDialog(null);
  return (
    <Card
      title="Network for listing"
      description="For a server that must reach its service before it lists its tools. No tool is called on this network."
      actions={
        <>
          {network && (
            <Button disabledReason={withdrawRefusal} onClick={() => setDialog('withdraw')}>
              Withdraw
            </Button>
          )}
          <Button disabledReason={refusal} onClick={() => setDialog('authorise')}>
            {network ? 'Change hosts' : 'Authorise hosts'}
          </Button>
        </>
      }
    >
      {network ? (
        <DescriptionList
          items={[
            { label: 'Hosts', value: <ServerText mono text={network.hosts.join('\n')} /> },
            {
              label: 'Authorised by',
              value: (
                <>
                  <bdi>{network.authorisedBy}</bdi>, <Time value={network.authorisedAt} />
                </>
              ),
            },
            { label: 'Until', value: 'Its source or a credential changes' },
          ]}
        />
      ) : (
        <p className="text-[13px] text-muted">
          It has no network. A reviewer who does not own it can authorise named hosts.
        </p>
      )}
      {dialog === 'authorise' && <AuthoriseDialog onClose={close} />}
      <FormDialog
        open={dialog === 'withdraw'}
        onOpenChange={close}
        title="Withdraw the network"
        description="Audits will list its tools offline, and fail if it cannot do that."
        submitLabel="Withdraw"
        danger
        onSubmit={() => withdraw.mutateAsync({ id: server.id, revision: choice })}
      />
    </Card>
  );
}
