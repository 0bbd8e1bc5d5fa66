'use client';

import { useState, type ChangeEvent, type FormEvent, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction, useApi } from '@/components/api/hooks';
import { Loaded } from '@/components/ui/loaded';
import { SaveBar } from '@/components/forms/save-bar';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Switch } from '@/components/ui/switch';
import { Textarea } from '@/components/ui/textarea';
import { installationSettingsSchema, type InstallationSettings } from '@/lib/settings/schemas';
import { ModelCard } from './model-card';
import { AdvisoriesCard, SourcesCard } from './sources-card';

type TypedSetting = Exclude<keyof InstallationSettings, 'teamOfOne' | 'sourcesOff'>;
/** Only what was touched is sent, so that another admin's change to the rest stands. */
type Edits = Partial<Record<TypedSetting, string> & Pick<InstallationSettings, 'teamOfOne' | 'sourcesOff'>>;

function entries(text: string | undefined, separator: RegExp): string[] | undefined {
  return text
    ?.split(separator)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

function toChange(edits: Edits): Partial<InstallationSettings> {
  const number = (text?: string): number | undefined => (text === undefined ? undefined : Number(text));
  return {
    teamOfOne: edits.teamOfOne,
    sourcesOff: edits.sourcesOff,
    allowedRanges: entries(edits.allowedRanges, /[\s,]/),
    allowedRoots: entries(edits.allowedRoots, /\n/),
    auditIntervalMinutes: number(edits.auditIntervalMinutes),
    answerTimeoutSeconds: number(edits.answerTimeoutSeconds),
  };
}

function SettingsForm({ saved }: { saved: InstallationSettings }): ReactNode {
  const [edits, setEdits] = useState<Edits>({});
  const save = useAction('PATCH /settings');
  const errorOf = (name: TypedSetting): string | undefined =>
    Object.entries(save.error?.fields ?? {}).find(([field]) => field.startsWith(name))?.[1];
  const savedText = (name: TypedSetting): string => [saved[name]].flat().join('\n');
  const teamOfOne = edits.teamOfOne ?? saved.teamOfOne;
  const dirty = Object.entries(edits).some(
    ([name, value]) => [value].flat().join('\n') !== savedText(name as TypedSetting),
  );

  const control = (name: TypedSetting) => ({
    value: edits[name] ?? savedText(name),
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setEdits({ ...edits, [name]: event.target.value }),
  });
  const list = (name: 'allowedRanges' | 'allowedRoots') => ({
    ...control(name),
    rows: 3,
    spellCheck: false,
    className: 'font-mono',
  });
  const amount = (name: 'auditIntervalMinutes' | 'answerTimeoutSeconds') => {
    const { minValue, maxValue } = installationSettingsSchema.shape[name];
    return {
      ...control(name),
      type: 'number',
      required: true,
      min: minValue ?? undefined,
      max: maxValue ?? undefined,
      className: 'max-w-28',
    };
  };

  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate(
      { body: toChange(edits) },
      {
        onSuccess: () => {
          setEdits({});
          toast.success('Settings saved.');
        },
        onError: (error) => toast.error(`Nothing was saved. ${error.message}`),
      },
    );
  }

  return (
    <form className="space-y-6" onSubmit={submit}>
      <Card title="What audits may reach">
        <div className="space-y-5">
          <Field
            label="Allowed networks"
            error={errorOf('allowedRanges')}
            hint="One CIDR range a line, such as 10.20.0.0/16, or 127.0.0.0/8 for this machine. Public addresses need no entry. Private and loopback ones are refused unless listed, so that adding a server cannot be used to probe your network. Link-local addresses are always refused."
          >
            <Textarea {...list('allowedRanges')} />
          </Field>
          <Field
            label="Allowed folders"
            error={errorOf('allowedRoots')}
            hint="One full path a line, such as /srv/mcp, on the machine that runs audits. Local commands and source folders must lie inside one of these. They still run only in the sandbox."
          >
            <Textarea {...list('allowedRoots')} />
          </Field>
        </div>
      </Card>
      <SourcesCard
        off={edits.sourcesOff ?? saved.sourcesOff}
        onChange={(sourcesOff) => setEdits({ ...edits, sourcesOff })}
      />
      <AdvisoriesCard />
      <Card title="Timing">
        <div className="grid gap-5 sm:grid-cols-2">
          <Field
            label="Audit interval (minutes)"
            error={errorOf('auditIntervalMinutes')}
            hint="How often each server is audited again. One with no complete audit in two intervals lowers coverage."
          >
            <Input {...amount('auditIntervalMinutes')} />
          </Field>
          <Field
            label="Answer timeout (seconds)"
            error={errorOf('answerTimeoutSeconds')}
            hint="How long a server has to list its tools. After that its checks count as skipped, never as passed."
          >
            <Input {...amount('answerTimeoutSeconds')} />
          </Field>
        </div>
      </Card>
      <Card title="Approvals">
        <Switch
          label="Team-of-one mode"
          checked={teamOfOne}
          onCheckedChange={(checked) => setEdits({ ...edits, teamOfOne: checked })}
          hint="Normally nobody approves their own request or their own server, and later stages need a second approver. This waives both, for when you are the only reviewer. Each such approval is marked for good."
        />
      </Card>
      <ModelCard />
      <SaveBar
        unsaved={dirty ? 'Unsaved changes' : null}
        submitLabel="Save settings"
        pending={save.isPending}
        onDiscard={() => {
          setEdits({});
          save.reset();
        }}
      />
    </form>
  );
}

export function SettingsView(): ReactNode {
  return <Loaded query={useApi('GET /settings', {})}>{(saved) => <SettingsForm saved={saved} />}</Loaded>;
}
