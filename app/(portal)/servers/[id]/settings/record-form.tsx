'use client';

import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { DraftForm } from '@/components/forms/draft-form';
import { useServer } from '@/components/servers/server-context';
import { useDraft } from '@/components/forms/use-draft';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import type { ServerView } from '@/lib/inventory/schemas';
import { RISK_TIERS, type RiskTier } from '@/lib/inventory/worksheet';

const LABELS = {
  name: 'Name',
  ownerId: 'Owner',
  publisher: 'Publisher',
  riskTier: 'Risk tier',
  description: 'Description',
  incidentContact: 'Incident contact',
  rollbackSteps: 'Rollback steps',
  deployedBy: 'Who deploys it',
  changeNotice: 'How changes are announced',
  identities: 'Non-human identities',
};
type Identities = ServerView['identities'];

function IdentityFields({
  identities,
  onChange,
}: {
  identities: Identities;
  onChange: (identities: Identities) => void;
}): ReactNode {
  return (
    <fieldset className="min-w-0 space-y-2 text-[13px] sm:col-span-2">
      <legend className="mb-0.5 font-medium">{LABELS.identities}</legend>
      <p className="text-xs text-muted">
        Service accounts, bots and keys that it acts as. Each needs a person who answers for it.
      </p>
      {identities.map((identity, index) => (
        <div key={index} className="flex gap-2">
          <Input
            aria-label={`Identity ${index + 1}`}
            placeholder="Identity"
            required
            maxLength={200}
            value={identity.name}
            onChange={(event) => onChange(identities.with(index, { ...identity, name: event.target.value }))}
          />
          <Input
            aria-label={`Who answers for identity ${index + 1}`}
            placeholder="Its owner"
            maxLength={200}
            value={identity.owner}
            onChange={(event) => onChange(identities.with(index, { ...identity, owner: event.target.value }))}
          />
          <Button
            size="icon"
            variant="ghost"
            aria-label={`Remove identity ${index + 1}`}
            onClick={() => onChange(identities.toSpliced(index, 1))}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <Button size="sm" onClick={() => onChange([...identities, { name: '', owner: '' }])}>
        <Plus aria-hidden />
        Add identity
      </Button>
    </fieldset>
  );
}

export function RecordForm(): ReactNode {
  const { server, whyNot } = useServer();
  const save = useAction('PATCH /servers/{id}');
  const listed = useApi('GET /owners', {}).data?.items ?? [];
  const owners = server.owner && !listed.some(({ id }) => id === server.owner?.id) ? [server.owner, ...listed] : listed;
  const { name, publisher, description, incidentContact, rollbackSteps, deployedBy, changeNotice, identities } = server;
  const texts = { name, publisher, description, incidentContact, rollbackSteps, deployedBy, changeNotice };
  const draft = useDraft({
    ...texts,
    identities,
    ownerId: server.owner?.id ?? null,
    riskTier: server.riskTier ?? undefined,
  });
  const { values, set } = draft;
  const assigns = !whyNot('servers:assign');

  function text(
    key: keyof typeof texts,
    maxLength: number,
    { hint, long }: { hint?: string; long?: boolean } = {},
  ): ReactNode {
    const Control = long ? Textarea : Input;
    return (
      <Field
        label={LABELS[key]}
        hint={hint}
        error={save.error?.fields[key]}
        className={long ? 'sm:col-span-2' : undefined}
      >
        <Control
          required={key === 'name'}
          maxLength={maxLength}
          value={values[key]}
          onChange={(event) => set(key, event.target.value)}
        />
      </Field>
    );
  }

  function describe(key: keyof typeof LABELS, value: unknown): string {
    const readable: Partial<Record<typeof key, string>> = {
      ownerId: server.owner?.name,
      identities: identities.map((one) => `${one.name} (${one.owner})`).join(', '),
    };
    return `${LABELS[key]}: ${readable[key] ?? (value || 'empty')}`;
  }

  return (
    <Card title="Record" description="Who answers for this server, and what to do when it goes wrong.">
      <DraftForm
        noun="record"
        draft={draft}
        describe={describe}
        refusal={whyNot('servers:edit')}
        onSave={() => save.mutateAsync({ id: server.id, body: { ...draft.edits, version: server.version } })}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          {text('name', 100)}
          <Field label={LABELS.ownerId} hint={!assigns && 'A reviewer sets this.'}>
            <Select
              disabled={!assigns}
              value={values.ownerId ?? ''}
              onChange={(event) => set('ownerId', event.target.value || null)}
            >
              <option value="">No owner</option>
              {owners.map((owner) => (
                <option key={owner.id} value={owner.id}>
                  {owner.name}
                </option>
              ))}
            </Select>
          </Field>
          {text('publisher', 200)}
          <Field label={LABELS.riskTier} hint="The worksheet sets it; a reviewer can override it.">
            <Select
              disabled={!assigns}
              className="capitalize"
              value={values.riskTier ?? ''}
              onChange={(event) => set('riskTier', event.target.value as RiskTier)}
            >
              <option value="" disabled>
                Not assessed
              </option>
              {RISK_TIERS.map((tier) => (
                <option key={tier} value={tier}>
                  {tier}
                </option>
              ))}
            </Select>
          </Field>
          {text('description', 2000, { long: true })}
          {text('deployedBy', 500, { hint: 'The team or vendor that ships new versions.' })}
          {text('changeNotice', 1000, { hint: 'Such as a changelog or a mailing list.' })}
          {text('incidentContact', 500, { hint: 'Whom to reach, at any hour.' })}
          {text('rollbackSteps', 4000, { long: true, hint: 'How to turn it off or return to the last good version.' })}
          <IdentityFields identities={values.identities} onChange={(next) => set('identities', next)} />
        </div>
      </DraftForm>
    </Card>
  );
}
