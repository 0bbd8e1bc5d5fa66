'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { fieldsOf } from '@/components/servers/tool-parameters';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { useSnapshot } from '@/components/servers/use-snapshot';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { shorten } from '@/lib/audit/text/shorten';
import type { SetupView } from '@/lib/behaviour/schemas';
import { parseSamples } from './parse-samples';
import { useSetup } from './use-setup';

type Entry = SetupView['samples'][number];
const ROUTE = 'PUT /servers/{id}/revisions/{revision}/samples';

/** Edits `entry`, or without one adds samples for a tool that has none. */
function SamplesDialog({ entry, taken, onClose }: { entry?: Entry; taken: string[]; onClose: () => void }): ReactNode {
  const { server, revision, choice } = useServer();
  const save = useAction(ROUTE);
  const tools = useSnapshot(revision.snapshot?.id).data?.tools ?? [];
  const [tool, setTool] = useState(entry?.tool ?? '');
  const [error, setError] = useState<string | null>(null);
  const names = entry
    ? [entry.tool]
    : [...new Set(tools.map(({ name }) => name))].filter((name) => !taken.includes(name));
  const { inputSchema } = fieldsOf(tools.find(({ name }) => name === tool)?.definition);
  const parameters = Object.keys(fieldsOf(fieldsOf(inputSchema).properties));

  async function submit(form: FormData): Promise<boolean> {
    const parsed = parseSamples(textOf(form, 'samples'));
    setError('error' in parsed ? parsed.error : null);
    if ('error' in parsed) return false;
    await save.mutateAsync({ id: server.id, revision: choice, body: { tool, samples: parsed.samples } });
    toast.success('Samples saved. A new test is queued.');
    return true;
  }

  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title="Sample arguments"
      description="Use made-up values: samples appear in the timeline and in findings."
      submitLabel="Save samples"
      onSubmit={submit}
    >
      <Field
        label="Tool"
        hint={parameters.length > 0 && <ServerText text={`It takes ${parameters.join(', ')}.`} limit={300} />}
      >
        <Select required value={tool} disabled={entry !== undefined} onChange={(event) => setTool(event.target.value)}>
          <option value="">Choose a tool</option>
          {names.map((name) => (
            <option key={name} value={name}>
              {shorten(name, 80)}
            </option>
          ))}
        </Select>
      </Field>
      <Field
        label="Arguments"
        hint="A JSON object, or a list of up to 10. {work} stands for the allowed folder."
        error={error}
      >
        <Textarea
          name="samples"
          rows={8}
          spellCheck={false}
          className="font-mono"
          placeholder={'{"path": "{work}/notes.md"}'}
          defaultValue={entry && JSON.stringify(entry.samples.length === 1 ? entry.samples[0] : entry.samples, null, 2)}
        />
      </Field>
    </FormDialog>
  );
}

export function SamplesCard(): ReactNode {
  const { server, revision, choice } = useServer();
  const { query, restricted } = useSetup();
  const refusal = useEditRefusal();
  const save = useAction(ROUTE);
  const [editing, setEditing] = useState<Entry | 'new' | null>(null);
  const [removing, setRemoving] = useState<string | null>(null);
  const entries = query.data?.samples;
  const note = restricted ?? (entries?.length === 0 && 'None yet. Arguments are generated from each tool’s schema.');
  return (
    <Card
      title="Sample arguments"
      description="Valid calls that the test tries first, for tools that refuse generated arguments."
      actions={
        <Button
          disabledReason={refusal ?? (!revision.snapshot && 'An audit has to list the tools first.')}
          onClick={() => setEditing('new')}
        >
          Add samples
        </Button>
      }
    >
      {note && <p className="text-[13px] text-muted">{note}</p>}
      {!note && !entries && <Pending query={query} />}
      {!note && entries && (
        <ul aria-label="Sample arguments" className="-my-2 divide-y text-[13px]">
          {entries.map((entry) => (
            <li key={entry.tool} className="flex items-center gap-2 py-2">
              <div className="min-w-0 flex-1">
                <ServerText mono truncate text={entry.tool} className="font-medium" />
                <ServerText
                  mono
                  truncate
                  text={entry.samples.map((one) => JSON.stringify(one)).join(', ')}
                  className="text-muted"
                />
              </div>
              <Button size="sm" disabledReason={refusal} onClick={() => setEditing(entry)}>
                Edit
              </Button>
              <Button size="sm" disabledReason={refusal} onClick={() => setRemoving(entry.tool)}>
                Remove
              </Button>
            </li>
          ))}
        </ul>
      )}
      {editing && (
        <SamplesDialog
          entry={editing === 'new' ? undefined : editing}
          taken={entries?.map(({ tool }) => tool) ?? []}
          onClose={() => setEditing(null)}
        />
      )}
      <FormDialog
        open={removing !== null}
        onOpenChange={() => setRemoving(null)}
        title="Remove these samples"
        description="The tool is tested again with generated arguments only."
        submitLabel="Remove"
        danger
        onSubmit={() =>
          save.mutateAsync({ id: server.id, revision: choice, body: { tool: removing ?? '', samples: [] } })
        }
      />
    </Card>
  );
}
