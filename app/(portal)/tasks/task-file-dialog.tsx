'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';
import type { TaskFileView } from '@/lib/synthetic/schemas';

const HINT =
  'A step has name, server, call and arguments. Add expect_block to a step that the gateway must stop, after one that must succeed.';

/** Edits a file, or adds one that starts as `example`. */
export function TaskFileDialog({
  file,
  example,
  onClose,
}: {
  file?: TaskFileView;
  example?: string;
  onClose: () => void;
}): ReactNode {
  const add = useAction('POST /task-files');
  const change = useAction('PUT /task-files/{id}');
  // The version that was opened, and not one that a refresh brings meanwhile.
  const [version] = useState(file?.version ?? 0);
  const [enabled, setEnabled] = useState(file?.enabled ?? true);
  const [isOwn, setIsOwn] = useState(Boolean(file?.gateway));

  async function submit(form: FormData): Promise<void> {
    const body = {
      name: textOf(form, 'name'),
      text: textOf(form, 'text'),
      enabled,
      token: textOf(form, 'token') || undefined,
      gateway: isOwn ? { name: textOf(form, 'gatewayName'), url: textOf(form, 'url') } : null,
    };
    await (file ? change.mutateAsync({ id: file.id, body: { ...body, version } }) : add.mutateAsync({ body }));
    toast.success(enabled ? 'Saved. The tasks run now.' : 'Saved.');
  }

  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title={file ? 'Edit tasks' : 'New tasks'}
      submitLabel="Save"
      onSubmit={submit}
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} autoComplete="off" defaultValue={file?.name} />
      </Field>
      <Field label="Tasks, as YAML" hint={HINT}>
        <Textarea
          name="text"
          required
          spellCheck={false}
          wrap="off"
          rows={16}
          className="max-h-96 font-mono text-xs"
          defaultValue={file?.text ?? example}
        />
      </Field>
      <Checkbox label="Run them with every sweep" checked={enabled} onCheckedChange={setEnabled} />
      <Checkbox
        label="Send them through our own gateway"
        hint="Put the servers of “gatehouse decoy” behind it first."
        checked={isOwn}
        onCheckedChange={setIsOwn}
      />
      {isOwn && (
        <>
          <Field
            label="Gateway’s name"
            hint="As recorded on its servers’ Gateway tabs, or as its source of events is called."
          >
            <Input name="gatewayName" required maxLength={100} autoComplete="off" defaultValue={file?.gateway?.name} />
          </Field>
          <Field label="Endpoint" hint="{server} stands for each server’s name.">
            <Input
              name="url"
              required
              autoComplete="off"
              placeholder="https://mcp.example.test/{server}"
              defaultValue={file?.gateway?.url}
            />
          </Field>
          <Field
            label="Bearer token"
            optional
            hint={
              file?.hasToken
                ? 'Leave it empty to keep the stored one.'
                : 'Of an identity that is used for nothing else.'
            }
          >
            <Input name="token" type="password" autoComplete="off" />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
