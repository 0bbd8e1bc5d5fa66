'use client';

import { createContext, use, useId, type ReactNode } from 'react';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { DEPLOYED_STAGES } from '@/lib/inventory/stages';
import type { Period } from './periods';
import { rowStageLabel, type RowStage } from './policy-changes';

/** People who cannot edit the policy get its values as text. */
export const Editable = createContext(false);

const APPROVER_COUNTS = [1, 2, 3, 4, 5];

export function Line({
  label,
  note,
  text,
  control,
}: {
  label: string;
  note?: string;
  text: string;
  control?: (id: string) => ReactNode;
}): ReactNode {
  const id = useId();
  const editable = use(Editable) && control;
  return (
    <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-1 px-4 py-1.5 text-[13px]">
      <div className="min-w-0 flex-1 basis-40">
        {editable ? <label htmlFor={id}>{label}</label> : label}
        {note && <span className="block text-xs text-muted">{note}</span>}
      </div>
      {editable ? (
        <div className="flex items-center gap-2">{control(id)}</div>
      ) : (
        <span className="font-medium">{text}</span>
      )}
    </div>
  );
}

export function StageSelect({
  id,
  value,
  onChange,
}: {
  id: string;
  value: RowStage;
  onChange: (from: RowStage) => void;
}): ReactNode {
  return (
    <Select id={id} className="w-56" value={value} onChange={(event) => onChange(event.target.value as RowStage)}>
      {[...DEPLOYED_STAGES, 'never' as const].map((from) => (
        <option key={from} value={from}>
          {rowStageLabel(from)}
        </option>
      ))}
    </Select>
  );
}

export function ApproverSelect({
  id,
  value,
  onChange,
}: {
  id: string;
  value: number;
  onChange: (count: number) => void;
}): ReactNode {
  return (
    <Select id={id} className="w-20" value={value} onChange={(event) => onChange(Number(event.target.value))}>
      {APPROVER_COUNTS.map((count) => (
        <option key={count}>{count}</option>
      ))}
    </Select>
  );
}

/** An emptied field is NaN, which `required` keeps from being sent. */
export function PeriodInput({
  id,
  period,
  value,
  onChange,
}: {
  id: string;
  period: Period;
  value: number;
  onChange: (value: number) => void;
}): ReactNode {
  return (
    <>
      <Input
        id={id}
        type="number"
        required
        min={period.min}
        max={period.max}
        aria-describedby={`${id}-unit`}
        className="w-20"
        value={Number.isNaN(value) ? '' : value}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <span id={`${id}-unit`} className="w-8 text-muted">
        {period.unit}s
      </span>
    </>
  );
}
