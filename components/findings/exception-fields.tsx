'use client';

import { useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { textOf } from '@/components/forms/form-text';
import { OwnerSelect } from '@/components/lists/owner-select';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';

const USUAL_DAYS = 30;

/** The reader's calendar date some days on, as a date input writes it. */
function dateIn(days: number, from: Date): string {
  return new Date(Date.UTC(from.getFullYear(), from.getMonth(), from.getDate() + days)).toISOString().slice(0, 10);
}

export function ExceptionFields({ defaultOwnerId }: { defaultOwnerId?: string | null }): ReactNode {
  const maxDays = useApi('GET /policies/current', {}).data?.policy.maxExceptionDays;
  const [today] = useState(() => new Date());
  const [chosen, setChosen] = useState<string | null>(null);
  return (
    <>
      <Field label="Reason" hint="Why the risk is acceptable, and what limits it meanwhile.">
        <Textarea name="reason" required maxLength={2000} rows={3} />
      </Field>
      <OwnerSelect required defaultOwnerId={defaultOwnerId} hint="Who answers for this risk." />
      <Field label="Expires" hint="It lapses as this day begins, or sooner if the evidence changes.">
        <Input
          type="date"
          name="expiresOn"
          required
          min={dateIn(1, today)}
          max={maxDays && dateIn(maxDays, today)}
          value={chosen ?? dateIn(Math.min(USUAL_DAYS, maxDays ?? USUAL_DAYS), today)}
          onChange={(event) => setChosen(event.target.value)}
        />
      </Field>
    </>
  );
}

export function exceptionTermsFrom(form: FormData): { ownerId: string; reason: string; expiresAt: string } {
  return {
    ownerId: textOf(form, 'ownerId'),
    reason: textOf(form, 'reason'),
    expiresAt: new Date(`${form.get('expiresOn')}T00:00`).toISOString(),
  };
}
