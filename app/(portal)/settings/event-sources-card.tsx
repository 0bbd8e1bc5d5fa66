'use client';

import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { textOf } from '@/components/forms/form-text';
import { Pending } from '@/components/ui/pending';
import { RemoveButton } from '@/components/setup/remove-button';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';
import { Time } from '@/components/ui/time';
import { INTAKE_FIELDS, type Mapping, type SourceView } from '@/lib/calls/intake/schemas';

const EXAMPLE = {
  fields: { at: 'timestamp', server: 'target.name', outcome: 'status' },
  outcomes: { success: 'ok', blocked: 'denied' },
};

function mappingIn(text: string): Mapping {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    throw new Error('The mapping is not JSON. Check its quotes, commas and brackets.');
  }
}

function SourceDialog({ source, onClose }: { source?: SourceView; onClose: () => void }): ReactNode {
  const add = useAction('POST /call-sources');
  const change = useAction('PUT /call-sources/{id}');
  function submit(form: FormData): Promise<unknown> {
    const body = {
      name: textOf(form, 'name'),
      mapping: mappingIn(textOf(form, 'mapping')),
      silenceMinutes: Number(textOf(form, 'silence')) || null,
    };
    return source ? change.mutateAsync({ id: source.id, body }) : add.mutateAsync({ body });
  }
  return (
    <FormDialog
      open
      wide
      onOpenChange={onClose}
      title={source ? 'Edit source' : 'New source'}
      submitLabel="Save"
      onSubmit={submit}
    >
      <Field label="Gateway’s name">
        <Input
          name="name"
          required
          maxLength={100}
          autoComplete="off"
          readOnly={Boolean(source)}
          defaultValue={source?.name}
        />
      </Field>
      <Field
        label="Field mapping, as JSON"
        hint={`“fields” says where its events keep: ${INTAKE_FIELDS.join(', ')}. One that is left out is read under its own name.`}
      >
        <Textarea
          name="mapping"
          rows={12}
          spellCheck={false}
          className="font-mono text-xs"
          defaultValue={JSON.stringify(source?.mapping ?? EXAMPLE, null, 2)}
        />
      </Field>
      <Field label="Minutes of silence before that is a finding" optional>
        <Input
          name="silence"
          type="number"
          min={1}
          max={43_200}
          defaultValue={source ? (source.silenceMinutes ?? '') : 60}
        />
      </Field>
    </FormDialog>
  );
}

function SourceRow({ source }: { source: SourceView }): ReactNode {
  const { id, name, lastBatchAt, silent } = source;
  const [editing, setEditing] = useState(false);
  const remove = useAction('DELETE /call-sources/{id}');
  const path = `/api/v1/call-sources/${id}/events`;
  return (
    <li className="flex flex-wrap items-center gap-2 px-4 py-3 text-[13px]">
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <ServerText text={name} className="font-medium" /> {silent && <Badge tone="danger">Silent</Badge>}
        <p className="text-muted">
          {lastBatchAt ? (
            <>
              Last batch <Time value={lastBatchAt} />
            </>
          ) : (
            'It has sent nothing yet'
          )}
        </p>
        <div className="flex items-center gap-1">
          <code className="text-xs">POST {path}</code>
          <CopyButton value={path} label="Copy its path" />
        </div>
      </div>
      <RemoveButton
        size="sm"
        name={name}
        title="Remove this source"
        description="Its events stay in the log, and new ones are refused."
        onRemove={() => remove.mutateAsync({ id })}
      />
      <Button size="sm" onClick={() => setEditing(true)}>
        Edit
      </Button>
      {editing && <SourceDialog source={source} onClose={() => setEditing(false)} />}
    </li>
  );
}

export function EventSourcesCard(): ReactNode {
  const query = useList('GET /call-sources', {});
  const [adding, setAdding] = useState(false);
  const sources = query.data?.items;
  return (
    <>
      <Card
        flush
        title="Events from your own gateway"
        description="It sends them to the call log with an admin’s API token that has the telemetry scope."
        actions={
          <>
            <ExportButton list={query} />
            <Button onClick={() => setAdding(true)}>Add source</Button>
          </>
        }
      >
        {!sources ? (
          <div className="p-4">
            <Pending query={query} />
          </div>
        ) : (
          sources.length > 0 && (
            <ul className="divide-y">
              {sources.map((source) => (
                <SourceRow key={source.id} source={source} />
              ))}
            </ul>
          )
        )}
      </Card>
      {adding && <SourceDialog onClose={() => setAdding(false)} />}
    </>
  );
}
