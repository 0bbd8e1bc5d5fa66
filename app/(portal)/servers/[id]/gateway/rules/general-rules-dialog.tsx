'use client';

import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Options, Select } from '@/components/ui/select';
import { CONTROLS } from '@/lib/gateway/controls';
import { CLIENT_FEATURES, DEFENCES, type GatewayRules, type RulesView } from '@/lib/gateway/rules/schemas';
import { FEATURE_LABELS, LIMIT_KEYS, LIMIT_LABELS } from './rule-words';
import { RulesDialog } from './rules-dialog';

const RESULT_ACTIONS = { block: 'Withhold the result', flag: 'Pass it on, and flag it' };

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 font-semibold">{title}</legend>
      <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2">{children}</div>
    </fieldset>
  );
}

function Count({
  label,
  name,
  value,
  optional,
}: {
  label: string;
  name: string;
  value: number | null;
  optional?: true;
}): ReactNode {
  const step = name === 'spend' ? 'any' : 1;
  return (
    <Field label={label}>
      <Input
        {...{ name, step }}
        type="number"
        min={step === 1 ? 1 : 0}
        required={!optional}
        placeholder={optional && 'No limit'}
        defaultValue={value ?? ''}
      />
    </Field>
  );
}

function Choice({
  label,
  name,
  value,
  options,
}: {
  label: string;
  name: string;
  value: string;
  options: Record<string, string>;
}): ReactNode {
  return (
    <Field label={label}>
      <Select name={name} defaultValue={value}>
        <Options of={options} />
      </Select>
    </Field>
  );
}

function read(form: FormData): Partial<GatewayRules> {
  const number = (name: string): number | null => (form.get(name) ? Number(form.get(name)) : null);
  return {
    limits: Object.fromEntries([...LIMIT_KEYS, 'windowMinutes', 'sessionsPerWindow'].map((key) => [key, number(key)])),
    results: { instructions: form.get('instructions'), secrets: form.get('secrets') },
    readThenSend: { action: form.get('sending'), windowMinutes: number('readMinutes') },
    holdMinutes: number('holdMinutes'),
    clientFeatures: form.getAll('feature'),
    off: DEFENCES.filter((defence) => !form.getAll('on').includes(defence)),
  } as Partial<GatewayRules>;
}

export function GeneralRulesDialog({ view, onClose }: { view: RulesView; onClose: () => void }): ReactNode {
  const { limits, results, readThenSend, holdMinutes, clientFeatures, off } = view.rules;
  return (
    <RulesDialog title="Limits and checks" {...{ view, read, onClose }}>
      <Group title="Limits for each caller">
        {LIMIT_KEYS.map((key) => (
          <Count key={key} optional label={LIMIT_LABELS[key]} name={key} value={limits[key]} />
        ))}
        <Count label="Minutes in a window" name="windowMinutes" value={limits.windowMinutes} />
        <Count
          label="Sessions in a window, if their calls are limited"
          name="sessionsPerWindow"
          value={limits.sessionsPerWindow}
        />
      </Group>
      <Group title="Results and held calls">
        <Choice
          label="Injected instructions"
          name="instructions"
          value={results.instructions}
          options={RESULT_ACTIONS}
        />
        <Choice label="Secrets" name="secrets" value={results.secrets} options={RESULT_ACTIONS} />
        <Choice
          label="Sending after a read elsewhere"
          name="sending"
          value={readThenSend.action}
          options={{ hold: 'Hold it for a person', deny: 'Deny it' }}
        />
        <Count label="Minutes for which a read counts" name="readMinutes" value={readThenSend.windowMinutes} />
        <Count label="Minutes that a held call lasts" name="holdMinutes" value={holdMinutes} />
      </Group>
      <Group title="The server may">
        {CLIENT_FEATURES.map((one) => (
          <Checkbox
            key={one}
            name="feature"
            value={one}
            label={FEATURE_LABELS[one]}
            defaultChecked={clientFeatures.includes(one)}
          />
        ))}
      </Group>
      <Group title="Defences that are on">
        {DEFENCES.map((one) => (
          <Checkbox key={one} name="on" value={one} label={CONTROLS[one]} defaultChecked={!off.includes(one)} />
        ))}
      </Group>
    </RulesDialog>
  );
}
