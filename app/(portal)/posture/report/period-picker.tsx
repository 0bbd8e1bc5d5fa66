'use client';

import { useState, type FormEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { usualPeriods, type Period } from './periods';

interface PeriodPickerProps {
  period: Period;
  today: Date;
  onChange: (period: Period) => void;
}

/** Typed dates apply on submit, since a half-typed year is a valid date too. */
export function PeriodPicker({ period, today, onChange }: PeriodPickerProps): ReactNode {
  const [typed, setTyped] = useState<Partial<Period>>({});
  const shown = { ...period, ...typed };
  const usual = usualPeriods(today);
  const [name = ''] = Object.entries(usual).find(([, { from, to }]) => from === shown.from && to === shown.to) ?? [];

  function choose(next: Period): void {
    setTyped({});
    onChange(next);
  }
  function submit(event: FormEvent): void {
    event.preventDefault();
    choose(shown);
  }

  return (
    <form
      aria-label="Period"
      onSubmit={submit}
      className="grid w-full grid-cols-2 items-end gap-2 max-sm:*:first:col-span-2 max-sm:*:last:col-span-2 sm:flex sm:w-auto"
    >
      <Field label="Period">
        <Select value={name} onChange={({ target }) => choose(usual[target.value] ?? shown)}>
          {!name && <option value="">Other dates</option>}
          {Object.keys(usual).map((label) => (
            <option key={label}>{label}</option>
          ))}
        </Select>
      </Field>
      {(['from', 'to'] as const).map((end) => (
        <Field key={end} label={end === 'from' ? 'From' : 'To'}>
          <Input
            required
            type="date"
            value={shown[end]}
            onChange={({ target }) => setTyped({ ...typed, [end]: target.value })}
          />
        </Field>
      ))}
      <Button type="submit">Show</Button>
    </form>
  );
}
