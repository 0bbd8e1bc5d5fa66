'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import type { AccessCase, AccessSetup } from '@/lib/audit/model/access-setup';
import type { AccessView } from '@/lib/connections/schemas';
import { CaseDialog } from './case-dialog';

type Dialog = { edit: number } | { remove: number } | { audience: true };

function labelOf({ tool, resource, arguments: given }: AccessCase): string {
  return resource ?? `${tool}${Object.keys(given).length > 0 ? ` ${JSON.stringify(given)}` : ''}`;
}

export function CasesCard({ access: { setup, identities } }: { access: AccessView }): ReactNode {
  const { server } = useServer();
  const [dialog, setDialog] = useState<Dialog | null>(null);
  const put = useAction('PUT /servers/{id}/access-cases');
  const refusal = useEditRefusal();
  const editRefusal = refusal ?? (identities.length === 0 && 'Add a test identity first.');
  const { cases, otherResource } = setup;
  const close = (): void => setDialog(null);

  async function save(change: Partial<Pick<AccessSetup, 'cases' | 'otherResource'>>): Promise<void> {
    await put.mutateAsync({ id: server.id, body: { cases, otherResource, ...change } });
    toast.success('Saved. An audit is queued.');
  }

  return (
    <Card
      flush
      title="Cases"
      actions={
        <>
          <Button size="sm" variant="ghost" disabledReason={refusal} onClick={() => setDialog({ audience: true })}>
            {otherResource ? 'Change' : 'Name'} another audience
          </Button>
          <Button size="sm" disabledReason={editRefusal} onClick={() => setDialog({ edit: cases.length })}>
            Add case
          </Button>
        </>
      }
    >
      <ul aria-label="Cases" className="divide-y text-[13px]">
        {cases.map((one, index) => (
          <li key={index} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
            <div className="min-w-0 flex-1 basis-40">
              <ServerText mono truncate text={labelOf(one)} className="font-medium" />
              <ServerText truncate text={`Only for ${one.allowed.join(', ')}`} className="text-xs text-muted" />
            </div>
            <Button size="sm" disabledReason={editRefusal} onClick={() => setDialog({ edit: index })}>
              Edit
            </Button>
            <Button size="sm" variant="ghost" disabledReason={refusal} onClick={() => setDialog({ remove: index })}>
              Remove
            </Button>
          </li>
        ))}
        {cases.length === 0 && (
          <li className="px-4 py-3 text-muted">Name a tool or resource that only some identities may use.</li>
        )}
      </ul>
      {dialog && 'edit' in dialog && (
        <CaseDialog
          earlier={cases[dialog.edit]}
          identities={identities}
          onSave={(saved) => save({ cases: cases.toSpliced(dialog.edit, 1, saved) })}
          onClose={close}
        />
      )}
      {dialog && 'remove' in dialog && (
        <FormDialog
          open
          onOpenChange={close}
          title="Remove the case"
          description="Its column leaves the matrix at the next audit."
          submitLabel="Remove"
          danger
          onSubmit={() => save({ cases: cases.toSpliced(dialog.remove, 1) })}
        />
      )}
      <FormDialog
        open={dialog !== null && 'audience' in dialog}
        onOpenChange={close}
        title="Another audience"
        description="Audits ask for a token that is meant for another resource, which this server must refuse. Connect browser identities again afterwards, so that their sign-ins cover it."
        submitLabel="Save"
        onSubmit={(form) => save({ otherResource: textOf(form, 'resource').trim() || undefined })}
      >
        <Field label="Another resource of the same authorization server" optional>
          <Input name="resource" type="url" defaultValue={otherResource} />
        </Field>
      </FormDialog>
    </Card>
  );
}
