'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { OwnerSelect } from '@/components/lists/owner-select';
import { linesOf, textOf } from '@/components/forms/form-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { REGISTRY_KINDS, REGISTRY_TEXT, type RegistryKind } from '@/lib/registries/kinds';
import type { NewRegistry, RegistryView } from '@/lib/registries/schemas';
import { describeCounts, EntryList } from './entry-list';

function readFields(form: FormData): Omit<NewRegistry, 'kind' | 'enabled'> {
  const text = (name: string): string => textOf(form, name).trim();
  return {
    name: text('name'),
    url: text('url'),
    credential: text('credential') || (form.has('forget') ? null : undefined),
    include: linesOf(text('include')),
    exclude: linesOf(text('exclude')),
    ownerId: text('ownerId') || null,
  };
}

/** Adds a registry, or edits the one given. */
export function RegistryDialog({ registry, onClose }: { registry?: RegistryView; onClose: () => void }): ReactNode {
  const create = useAction('POST /registries');
  const change = useAction('PATCH /registries/{id}');
  const preview = useAction('POST /registry-previews');
  const [kind, setKind] = useState<RegistryKind>(registry?.kind ?? 'mcp-registry');

  async function submit(form: FormData): Promise<void> {
    const body = readFields(form);
    await (registry ? change.mutateAsync({ id: registry.id, body }) : create.mutateAsync({ body: { ...body, kind } }));
    toast.success(registry ? 'Registry saved.' : 'Registry added. Read it now, or leave it to the next sweep.');
  }

  function test(form: HTMLFormElement | null): void {
    if (form) preview.mutate({ body: { ...readFields(new FormData(form)), kind, registryId: registry?.id } });
  }

  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title={registry ? `Edit ${registry.name}` : 'New registry'}
      submitLabel={registry ? 'Save' : 'Add registry'}
      onSubmit={submit}
    >
      {/* A preview is of the fields as they stood. */}
      <div className="grid gap-4 sm:grid-cols-2" onChange={preview.reset}>
        <Field label="Name">
          <Input name="name" defaultValue={registry?.name} maxLength={100} autoComplete="off" required />
        </Field>
        <Field label="Kind">
          <Select
            value={kind}
            disabled={Boolean(registry)}
            onChange={(event) => setKind(event.target.value as RegistryKind)}
          >
            {REGISTRY_KINDS.map((each) => (
              <option key={each} value={each}>
                {REGISTRY_TEXT[each].label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Address" hint={REGISTRY_TEXT[kind].address} className="sm:col-span-2">
          <Input
            name="url"
            type="url"
            defaultValue={registry?.url}
            placeholder="https://registry.example.test"
            required
          />
        </Field>
        <div className="space-y-2">
          <Field
            optional
            label="Credential"
            hint={
              registry?.hasCredential
                ? 'One is stored. Leave this empty to keep it.'
                : 'A bearer token. It is never shown again.'
            }
          >
            <Input name="credential" type="password" autoComplete="new-password" />
          </Field>
          {registry?.hasCredential && <Checkbox name="forget" label="Remove the stored credential" />}
        </div>
        <OwnerSelect defaultOwnerId={registry?.ownerId} hint="Of the servers that it adds." />
        <Field optional label="Include" hint="A name a line; * and ? are wildcards. Empty takes all.">
          <Textarea name="include" rows={2} defaultValue={registry?.include.join('\n')} placeholder="com.example/*" />
        </Field>
        <Field optional label="Exclude" hint="Left out even if included.">
          <Textarea name="exclude" rows={2} defaultValue={registry?.exclude.join('\n')} placeholder="*-demo" />
        </Field>
      </div>
      <div className="flex flex-wrap items-center gap-3 text-[13px]">
        <Button pending={preview.isPending} onClick={(event) => test(event.currentTarget.form)}>
          Test
        </Button>
        <p role="status" className={preview.data ? undefined : 'text-muted'}>
          {preview.data ? describeCounts(preview.data.counts) : 'See what it would add. Nothing is saved.'}
        </p>
      </div>
      {preview.error && <Callout tone="danger">{preview.error.message}</Callout>}
      {preview.data && <EntryList entries={preview.data.entries} />}
    </FormDialog>
  );
}
