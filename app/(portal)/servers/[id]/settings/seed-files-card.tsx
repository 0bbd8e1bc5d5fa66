'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { toUpload } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { FileDrop } from '@/components/ui/file-drop';
import { countOf } from '@/components/ui/format';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { SEED_LIMITS } from '@/lib/audit/model/test-setup';
import { useSetup } from './use-setup';

export function SeedFilesCard(): ReactNode {
  const { server, choice } = useServer();
  const { query, restricted } = useSetup();
  const refusal = useEditRefusal();
  const save = useAction('PUT /servers/{id}/revisions/{revision}/seed-files');
  const [adding, setAdding] = useState<File | null>(null);
  const [removing, setRemoving] = useState<string | null>(null);
  const files = query.data?.seedFiles;

  async function send(path: string, file: File | null): Promise<void> {
    const base64 = file && (await toUpload(file)).base64;
    await save.mutateAsync({ id: server.id, revision: choice, body: { path, base64 } });
    toast.success(`Seed file ${file ? 'saved' : 'removed'}. A new test is queued.`);
  }

  return (
    <Card
      title="Seed files"
      description="Put into the allowed folder before each test, for tools that need something to work on."
    >
      <div className="space-y-3 text-[13px]">
        {!files && !restricted && <Pending query={query} />}
        {files && files.length > 0 && (
          <ul aria-label="Seed files" className="-mt-2 divide-y">
            {files.map(({ path, size }) => (
              <li key={path} className="flex items-center gap-3 py-2">
                <ServerText mono text={path} className="mr-auto" />
                <span className="shrink-0 text-muted">{countOf(size, 'byte')}</span>
                <Button size="sm" disabledReason={refusal} onClick={() => setRemoving(path)}>
                  Remove
                </Button>
              </li>
            ))}
          </ul>
        )}
        {restricted || refusal ? (
          <p className="text-muted">{restricted ?? refusal}</p>
        ) : (
          <FileDrop
            label="Drop a seed file here, or choose one"
            hint={`Up to ${SEED_LIMITS.files} files and ${SEED_LIMITS.bytes / 2 ** 20} MB in all. Use made-up content.`}
            maxBytes={SEED_LIMITS.bytes}
            onFile={setAdding}
          />
        )}
      </div>
      <FormDialog
        open={adding !== null}
        onOpenChange={() => setAdding(null)}
        title="Add a seed file"
        submitLabel="Add file"
        onSubmit={(form) => send(textOf(form, 'path').trim(), adding)}
      >
        <Field
          label="Path in the allowed folder"
          hint="Such as notes/today.md. It replaces a seed file with the same path."
        >
          <Input name="path" required maxLength={255} spellCheck={false} defaultValue={adding?.name} />
        </Field>
      </FormDialog>
      <FormDialog
        open={removing !== null}
        onOpenChange={() => setRemoving(null)}
        title="Remove this seed file"
        description="The server is tested again without it."
        submitLabel="Remove"
        danger
        onSubmit={() => send(removing ?? '', null)}
      />
    </Card>
  );
}
