'use client';

import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Time } from '@/components/ui/time';
import type { GatewayView } from '@/lib/gateway/enforcement/gateway-view';
import type { Enforcement } from '@/lib/gateway/enforcement/schemas';

const TITLES = { gatehouse: 'Enforced by the Gatehouse gateway', 'own-gateway': 'Enforced by your own gateway' };

function Explanation({ by, gateway, recordedByName, seenAt, reason }: Enforcement): ReactNode {
  if (!by) return `${reason} The stage is on record, but nothing holds calls to it.`;
  if (by === 'gatehouse') {
    return 'Calls through its endpoint are held to the approval. Block direct access to the server at your network or its provider.';
  }
  return (
    <>
      <ServerText text={gateway ?? ''} />
      {recordedByName && `, as recorded by ${recordedByName}`}.{' '}
      {seenAt ? (
        <>
          Last events about this server: <Time value={seenAt} />.
        </>
      ) : (
        'It has sent no events about this server.'
      )}
    </>
  );
}

export function EnforcementCard({ view: { enforcement } }: { view: GatewayView }): ReactNode {
  const { server, whyNot } = useServer();
  const record = useAction('PUT /servers/{id}/own-gateway');
  const [editing, setEditing] = useState(false);
  const { by, gateway, recordedByName } = enforcement;
  return (
    <>
      <Card
        title={by ? TITLES[by] : 'Not enforced'}
        description={<Explanation {...enforcement} />}
        actions={
          <Button disabledReason={whyNot('settings:manage')} onClick={() => setEditing(true)}>
            {recordedByName ? 'Change the record' : 'Record your own gateway'}
          </Button>
        }
      />
      <FormDialog
        open={editing}
        onOpenChange={setEditing}
        title="Your own gateway"
        description="Record it if a gateway that your company runs holds calls to this server’s stage."
        submitLabel="Save"
        onSubmit={(form) => record.mutateAsync({ id: server.id, body: { name: textOf(form, 'name').trim() || null } })}
      >
        <Field label="Its name" hint={recordedByName && 'Leave it empty to withdraw the record.'}>
          <Input
            name="name"
            required={!recordedByName}
            maxLength={100}
            autoComplete="off"
            defaultValue={gateway ?? ''}
          />
        </Field>
      </FormDialog>
    </>
  );
}
