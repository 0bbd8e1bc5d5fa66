import type { ReactNode } from 'react';
import type { BodyOf } from '@/components/api/client';
import { textOf } from '@/components/forms/form-text';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Options, Select } from '@/components/ui/select';
import type { ChannelKind } from '@/lib/alerts/topics';

interface Setting {
  name: string;
  label: string;
  hint?: string;
  type?: 'url' | 'email' | 'number' | 'password';
  optional?: true;
  initial?: string;
  choices?: Record<string, string>;
}

const SETTINGS: Record<ChannelKind, Setting[]> = {
  webhook: [
    { name: 'url', label: 'Address', type: 'url' },
    {
      name: 'secret',
      label: 'Signing secret',
      hint: 'Starts with whsec_. Left empty, a new channel is given one, and an existing channel keeps its own.',
      type: 'password',
      optional: true,
    },
  ],
  pagerduty: [
    { name: 'routingKey', label: 'Integration key', hint: 'Of an Events API v2 integration.', type: 'password' },
    {
      name: 'url',
      label: 'Events address',
      hint: 'For an account in the EU: https://events.eu.pagerduty.com/v2/enqueue',
      type: 'url',
      optional: true,
    },
  ],
  alertmanager: [
    { name: 'url', label: 'Address', hint: 'As in https://alertmanager.example.test', type: 'url' },
    {
      name: 'authorization',
      label: 'Authorization header',
      hint: 'As in Bearer TOKEN.',
      type: 'password',
      optional: true,
    },
  ],
  slack: [{ name: 'url', label: 'Incoming webhook address', type: 'url' }],
  email: [
    { name: 'host', label: 'SMTP host' },
    { name: 'port', label: 'Port', type: 'number', initial: '587' },
    { name: 'security', label: 'Security', choices: { starttls: 'STARTTLS', tls: 'TLS', none: 'None' } },
    { name: 'username', label: 'User name', optional: true },
    { name: 'password', label: 'Password', type: 'password', optional: true },
    { name: 'from', label: 'Sender', type: 'email' },
    {
      name: 'to',
      label: 'Recipients',
      hint: 'Separated by commas. Notices go to each person instead.',
      optional: true,
    },
  ],
};

type Settings = BodyOf<'POST /alert-channels'>['settings'];

/** An empty field is left out. The API checks the rest. */
export function readSettingsFields(kind: ChannelKind, form: FormData): Settings {
  const entries = SETTINGS[kind].flatMap(({ name, type }): [string, unknown][] => {
    const text = textOf(form, name);
    if (text.trim() === '') return [];
    if (name === 'to') return [[name, text.split(/[\s,;]+/).filter(Boolean)]];
    return [[name, type === 'number' ? Number(text) : text]];
  });
  return { kind, ...Object.fromEntries(entries) } as Settings;
}

export function SettingsFields({ kind, shown = {} }: { kind: ChannelKind; shown?: Record<string, string> }): ReactNode {
  return SETTINGS[kind].map(({ name, label, hint, type, optional, initial, choices }) => (
    <Field key={`${kind}.${name}`} label={label} hint={hint} optional={optional}>
      {choices ? (
        <Select name={name} defaultValue={shown[name]}>
          <Options of={choices} />
        </Select>
      ) : (
        <Input
          name={name}
          type={type}
          required={!optional}
          defaultValue={shown[name] ?? initial}
          autoComplete={type === 'password' ? 'new-password' : 'off'}
        />
      )}
    </Field>
  ));
}
