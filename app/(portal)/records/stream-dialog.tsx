'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { BodyOf } from '@/components/api/client';
import { useAction } from '@/components/api/hooks';
import { linesOf, textOf } from '@/components/forms/form-text';
import { ShownOnce } from '@/components/tokens/shown-once';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Options, Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { STREAM_KINDS, type ChosenSource, type StreamKind, type StreamView } from '@/lib/streams/schemas';

const SENDS = { 'trail,calls': 'The trail and the call log', trail: 'The trail', calls: 'The call log' };
const STARTS = { beginning: 'The oldest record', now: 'Now' };

function settingsFrom(kind: StreamKind, form: FormData): BodyOf<'POST /streams'>['settings'] {
  const pairs = linesOf(textOf(form, 'headers')).map((line) => {
    const [, name, value] = /^([\w.-]+)\s*[:=]\s*(.+)$/.exec(line) ?? [];
    if (!name) throw new Error('Write each header on a line of its own, as in Authorization: Bearer TOKEN.');
    return [name, value];
  });
  const common = { url: textOf(form, 'url'), headers: Object.fromEntries(pairs) };
  return kind === 'otlp' ? { kind, ...common } : { kind, ...common, secret: textOf(form, 'secret') || undefined };
}

/** Adds a stream, or edits the one given. */
export function StreamDialog({ stream, onClose }: { stream?: StreamView; onClose: () => void }): ReactNode {
  const create = useAction('POST /streams');
  const change = useAction('PATCH /streams/{id}');
  const [kind, setKind] = useState<StreamKind>(stream?.kind ?? 'otlp');
  const [entersSettings, setEntersSettings] = useState(!stream);

  async function submit(form: FormData): Promise<boolean> {
    const name = textOf(form, 'name');
    const settings = settingsFrom(kind, form);
    if (stream) {
      await change.mutateAsync({ id: stream.id, body: { name, settings: entersSettings ? settings : undefined } });
      return true;
    }
    const sources = textOf(form, 'sources').split(',') as ChosenSource[];
    const from = textOf(form, 'from') as keyof typeof STARTS;
    const { signingSecret } = await create.mutateAsync({ body: { name, sources, from, settings } });
    toast.success('Stream added.');
    return !signingSecret;
  }

  const secret = create.data?.signingSecret;
  if (secret) {
    const description = 'The receiver verifies each batch with it, using any Standard Webhooks library.';
    return (
      <ShownOnce title="The stream’s signing secret" label="Signing secret" {...{ description, secret, onClose }} />
    );
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={stream ? `Edit ${stream.name}` : 'New stream'}
      submitLabel={stream ? 'Save' : 'Add stream'}
      onSubmit={submit}
    >
      <Field label="Name">
        <Input name="name" defaultValue={stream?.name} maxLength={100} autoComplete="off" required />
      </Field>
      {stream ? (
        <Checkbox
          label="Replace its address and headers"
          hint={`It sends to ${stream.target}, and goes on where it left off. Headers are never shown, so enter them again.`}
          checked={entersSettings}
          onCheckedChange={setEntersSettings}
        />
      ) : (
        <Field label="Kind">
          <Select value={kind} onChange={(event) => setKind(event.target.value as StreamKind)}>
            <Options of={STREAM_KINDS} />
          </Select>
        </Field>
      )}
      {entersSettings && (
        <>
          <Field label="Address" hint={kind === 'otlp' && 'As in https://collector.example.test:4318/v1/logs'}>
            <Input name="url" type="url" autoComplete="off" required />
          </Field>
          <Field label="Headers" optional hint="One a line, as in Authorization: Bearer TOKEN.">
            <Textarea name="headers" rows={2} autoComplete="off" spellCheck={false} />
          </Field>
          {kind === 'webhook' && (
            <Field
              label="Signing secret"
              optional
              hint={`Starts with whsec_. Left empty, the stream ${stream ? 'keeps its own' : 'is given one'}.`}
            >
              <Input name="secret" type="password" autoComplete="new-password" />
            </Field>
          )}
        </>
      )}
      {!stream && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Sends">
            <Select name="sources">
              <Options of={SENDS} />
            </Select>
          </Field>
          <Field label="Starting from">
            <Select name="from">
              <Options of={STARTS} />
            </Select>
          </Field>
        </div>
      )}
    </FormDialog>
  );
}
