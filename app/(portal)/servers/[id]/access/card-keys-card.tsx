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
import { Textarea } from '@/components/ui/textarea';
import { isObserved } from '@/lib/audit/model/unobserved';
import type { AccessView } from '@/lib/connections/schemas';
import { parseObject } from './parse-object';

function keysIn(text: string): Record<string, unknown>[] {
  if (!text.trim()) return [];
  const given = parseObject(text, 'Paste one JWK or a JWK set, in braces.');
  return Array.isArray(given.keys) ? given.keys : [given];
}

export function CardKeysCard({ access }: { access: AccessView }): ReactNode {
  const { server, revision } = useServer();
  const [open, setOpen] = useState(false);
  const pin = useAction('PUT /servers/{id}/card-keys');
  const refusal = useEditRefusal('access:vouch') ?? access.reviewRefusal;
  const keys = access.setup.cardKeys;
  if (revision.kind === 'hosted' && keys.length === 0 && !isObserved(access.observed?.agent)) return null;

  async function submit(form: FormData): Promise<void> {
    await pin.mutateAsync({ id: server.id, body: { keys: keysIn(textOf(form, 'keys')) } });
    toast.success('Saved. An audit is queued.');
  }
  const names = keys.map(({ kid, kty, crv }) => `${kid ?? 'No key id'} (${crv ?? kty})`);
  return (
    <Card
      title="Pinned card keys"
      actions={
        <Button size="sm" disabledReason={refusal} onClick={() => setOpen(true)}>
          {keys.length > 0 ? 'Change keys' : 'Pin a key'}
        </Button>
      }
    >
      <p className="text-[13px] text-muted">
        {keys.length > 0 ? (
          <ServerText mono text={names.join('\n')} className="text-fg" />
        ) : (
          'No key is pinned, so the signature on its agent card is not checked.'
        )}
      </p>
      <FormDialog
        open={open}
        onOpenChange={setOpen}
        title="Pin card keys"
        description="Get the key from the publisher by another route than the agent itself."
        submitLabel="Save keys"
        onSubmit={submit}
      >
        <Field label="Public keys" hint="A JWK or a JWK set. Leave it empty to pin none.">
          <Textarea
            name="keys"
            rows={8}
            spellCheck={false}
            className="font-mono"
            defaultValue={keys.length > 0 ? JSON.stringify({ keys }, null, 2) : ''}
          />
        </Field>
      </FormDialog>
    </Card>
  );
}
