'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction, useApi } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { Pending } from '@/components/ui/pending';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import { Input } from '@/components/ui/input';
import { byKind, MAX_DAYS, RETAINED, RETAINED_KINDS } from '@/lib/retention/kinds';
import type { RetentionView } from '@/lib/retention/schemas';

function PeriodsDialog({ chosen, days, onClose }: RetentionView & { onClose: () => void }): ReactNode {
  const save = useAction('PUT /retention');
  async function submit(form: FormData): Promise<void> {
    const entered = byKind((kind) => (textOf(form, kind) === '' ? null : Number(textOf(form, kind))));
    await save.mutateAsync({ body: { days: entered } });
    toast.success('Periods saved.');
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title="Days to keep"
      description="Leave one empty to keep it for ever. What is older is removed within the hour, and cannot be brought back."
      submitLabel="Save periods"
      onSubmit={submit}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {RETAINED_KINDS.map((kind) => {
          const { label, suggestedDays, minDays } = RETAINED[kind];
          return (
            <Field key={kind} label={label} hint={`Suggested: ${countOf(suggestedDays, 'day')}`}>
              <Input
                {...{ name: kind, type: 'number', min: minDays, max: MAX_DAYS, placeholder: 'For ever' }}
                defaultValue={chosen ? (days[kind] ?? '') : suggestedDays}
              />
            </Field>
          );
        })}
      </div>
    </FormDialog>
  );
}

export function RetentionCard(): ReactNode {
  const query = useApi('GET /retention', {});
  const [editing, setEditing] = useState(false);
  const retention = query.data;
  return (
    <Card
      title="Retention"
      description="Findings, approvals and trends are never removed."
      actions={retention && <Button onClick={() => setEditing(true)}>Choose periods</Button>}
    >
      {retention ? (
        <div className="space-y-4">
          {!retention.chosen && (
            <Callout>Until you choose periods, old runs are folded and nothing else is removed.</Callout>
          )}
          <DescriptionList
            items={RETAINED_KINDS.map((kind) => {
              const days = retention.days[kind];
              const value = (
                <span className="flex flex-wrap gap-x-4">
                  <span className="w-20 font-medium tabular-nums">
                    {days === null ? 'For ever' : countOf(days, 'day')}
                  </span>
                  {days !== null && <span className="flex-1 basis-64 text-muted">{RETAINED[kind].effect}</span>}
                </span>
              );
              return { label: RETAINED[kind].label, value };
            })}
          />
          {editing && <PeriodsDialog {...retention} onClose={() => setEditing(false)} />}
        </div>
      ) : (
        <Pending query={query} />
      )}
    </Card>
  );
}
