'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { ShownOnce } from '@/components/tokens/shown-once';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { ChannelView } from '@/lib/alerts/schemas';
import { CHANNEL_KINDS, KINDS, TOPIC_TEXT, type ChannelKind, type Topic } from '@/lib/alerts/topics';
import { readSettingsFields, SettingsFields } from './settings-fields';

/** Adds a channel, or edits the one given. */
export function ChannelDialog({ channel, onClose }: { channel?: ChannelView; onClose: () => void }): ReactNode {
  const create = useAction('POST /alert-channels');
  const change = useAction('PATCH /alert-channels/{id}');
  const [kind, setKind] = useState<ChannelKind>(channel?.kind ?? 'webhook');
  const [chosen, setChosen] = useState<Topic[]>(channel?.topics ?? ['critical']);
  const [entersSettings, setEntersSettings] = useState(!channel);
  const topics = chosen.filter((topic) => KINDS[kind].topics.includes(topic));

  async function submit(form: FormData): Promise<boolean> {
    const body = { name: textOf(form, 'name'), topics, settings: readSettingsFields(kind, form) };
    if (channel) {
      const settings = entersSettings ? body.settings : undefined;
      await change.mutateAsync({ id: channel.id, body: { ...body, settings } });
    } else if ((await create.mutateAsync({ body })).signingSecret) return false;
    toast.success(channel ? 'Channel saved.' : 'Channel added. Send it a test.');
    return true;
  }

  if (create.data?.signingSecret) {
    return (
      <ShownOnce
        title="The webhook’s signing secret"
        description="The receiver verifies each message with it, using any Standard Webhooks library."
        label="Signing secret"
        secret={create.data.signingSecret}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={channel ? `Edit ${channel.name}` : 'New channel'}
      submitLabel={channel ? 'Save' : 'Add channel'}
      disabledReason={topics.length === 0 && 'Choose at least one topic.'}
      onSubmit={submit}
    >
      <Field label="Name">
        <Input name="name" defaultValue={channel?.name} maxLength={100} autoComplete="off" required />
      </Field>
      {channel ? (
        <Checkbox
          label="Replace its address and secrets"
          hint={`It sends to ${channel.shown.target}. Secrets are never shown, so enter them again.`}
          checked={entersSettings}
          onCheckedChange={setEntersSettings}
        />
      ) : (
        <Field label="Kind">
          <Select value={kind} onChange={(event) => setKind(event.target.value as ChannelKind)}>
            {CHANNEL_KINDS.map((each) => (
              <option key={each} value={each}>
                {KINDS[each].label}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {entersSettings && <SettingsFields kind={kind} shown={channel?.shown} />}
      <fieldset className="flex flex-col gap-2.5">
        <legend className="mb-2 text-[13px] font-medium">Topics</legend>
        {KINDS[kind].topics.map((topic) => (
          <Checkbox
            key={topic}
            label={TOPIC_TEXT[topic].label}
            hint={TOPIC_TEXT[topic].description}
            checked={topics.includes(topic)}
            onCheckedChange={(on) => setChosen(on ? [...chosen, topic] : chosen.filter((each) => each !== topic))}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
