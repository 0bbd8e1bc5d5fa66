'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useServer } from '@/components/servers/server-context';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Textarea } from '@/components/ui/textarea';
import { REVISION_FIELDS, revisionEdit, revisionTexts } from './revision-fields';

/** Edits the revision on screen, or with `fork` starts a candidate from it. */
export function RevisionDialog({ fork, onClose }: { fork: boolean; onClose: () => void }): ReactNode {
  const { server, revision, choice, choose } = useServer();
  const [opened] = useState(revision);
  const [input, setInput] = useState('');
  const edit = useAction('PATCH /servers/{id}/revisions/{revision}');

  async function submit(form: FormData): Promise<void> {
    await edit.mutateAsync({
      id: server.id,
      revision: fork ? 'candidate' : choice,
      body: revisionEdit(opened, form),
    });
    toast.success(fork ? 'Candidate added' : 'The revision is saved');
    if (fork) choose('candidate');
  }

  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title={fork ? 'Add a candidate' : 'Edit the revision'}
      description={
        fork
          ? 'It starts as a copy of the live revision and is audited beside it. Approval makes it live.'
          : 'It is audited again when you save a change.'
      }
      submitLabel={fork ? 'Add candidate' : 'Save revision'}
      onSubmit={submit}
    >
      <Field
        label="New URL, package, command or config"
        optional
        hint="It replaces the source and its arguments. Give a package with no version to get its latest."
      >
        <Textarea
          name="input"
          rows={2}
          spellCheck={false}
          className="font-mono"
          placeholder={opened.target}
          value={input}
          onChange={(event) => setInput(event.target.value)}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        {revisionTexts(opened).map(([field, text]) => {
          const replaced = field === 'args' && input.trim() !== '';
          return (
            <Field
              key={field}
              label={REVISION_FIELDS[field].label}
              hint={replaced ? 'Write them after the new source above.' : REVISION_FIELDS[field].hint}
            >
              <Textarea name={field} rows={2} spellCheck={false} defaultValue={text} disabled={replaced} />
            </Field>
          );
        })}
      </div>
    </FormDialog>
  );
}
