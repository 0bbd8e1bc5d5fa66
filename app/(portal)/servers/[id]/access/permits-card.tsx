'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { DescriptionList } from '@/components/ui/description-list';
import { FormDialog } from '@/components/ui/form-dialog';
import { Time } from '@/components/ui/time';
import { OPT_INS, type OptIn } from '@/lib/audit/model/access-setup';
import type { AccessView } from '@/lib/connections/schemas';

const OPT_IN_LABELS: Record<OptIn, string> = {
  'register-client': 'Register a client',
  'revoke-token': 'Revoke tokens',
  'send-message': 'Send a message',
};

function PermitsDialog({ access: { setup }, onClose }: { access: AccessView; onClose: () => void }): ReactNode {
  const { server, revision, choice } = useServer();
  const [target] = useState(revision.target);
  const save = useAction('PUT /servers/{id}/revisions/{revision}/access-permits');
  async function submit(form: FormData): Promise<void> {
    const optIns = form.getAll('optIns') as OptIn[];
    const body = { isPublic: form.has('isPublic'), testInstance: form.has('testInstance'), optIns, target };
    await save.mutateAsync({ id: server.id, revision: choice, body });
    toast.success('Recorded. An audit is queued.');
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Permits for this address"
      description="They apply to every audit, and lapse if the address changes."
      submitLabel="Save permits"
      onSubmit={submit}
    >
      <Checkbox
        name="isPublic"
        label="It is public"
        hint="It is meant to answer without a token, so that is no finding."
        defaultChecked={setup.isPublic}
      />
      <Checkbox
        name="testInstance"
        label="It is a test instance"
        hint="Audits may call the tools that its cases name, as each test identity."
        defaultChecked={setup.testInstance}
      />
      <fieldset className="space-y-4 border-t">
        <legend className="pr-2 text-[13px] font-medium">Probes that change something</legend>
        {(Object.keys(OPT_INS) as OptIn[]).map((optIn) => (
          <Checkbox
            key={optIn}
            name="optIns"
            value={optIn}
            label={OPT_IN_LABELS[optIn]}
            hint={`${OPT_INS[optIn]}.`}
            defaultChecked={setup.optIns.includes(optIn)}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}

export function PermitsCard({ access }: { access: AccessView }): ReactNode {
  const [open, setOpen] = useState(false);
  const refusal = useEditRefusal('access:vouch') ?? access.reviewRefusal;
  const { setup, permits } = access;
  const givenBy = permits && (
    <>
      <bdi>{permits.givenBy}</bdi>, <Time value={permits.givenAt} />
    </>
  );
  return (
    <Card
      title="A reviewer’s permits"
      actions={
        <Button size="sm" disabledReason={refusal} onClick={() => setOpen(true)}>
          Change permits
        </Button>
      }
    >
      <DescriptionList
        items={[
          { label: 'Public', value: setup.isPublic ? 'Yes, it may answer anyone' : 'No, it must ask for a token' },
          { label: 'Test instance', value: setup.testInstance ? 'Yes, cases may call tools' : 'No, no tool is called' },
          { label: 'Opt-ins', value: setup.optIns.map((optIn) => OPT_IN_LABELS[optIn]).join(', ') || 'None' },
          { label: 'Given by', value: givenBy },
        ]}
      />
      {open && <PermitsDialog access={access} onClose={() => setOpen(false)} />}
    </Card>
  );
}
