import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/select';

const LIFETIMES = [7, 30, 90, 365];

/** Its form gets the choice as `days`. */
export function LifetimeField(): ReactNode {
  return (
    <Field label="Expires after">
      <Select name="days" defaultValue={90}>
        {LIFETIMES.map((days) => (
          <option key={days} value={days}>
            {days} days
          </option>
        ))}
      </Select>
    </Field>
  );
}
