'use client';

import { useId, type ReactNode } from 'react';
import { ChoiceLabel } from './choice-label';
import { useFieldControl } from './field';

interface RadioGroupProps<Value> {
  value: Value | null;
  onValueChange: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode; hint?: ReactNode; disabled?: boolean }[];
  'aria-label'?: string;
}

export function RadioGroup<Value extends string>({
  value,
  onValueChange,
  options,
  ...props
}: RadioGroupProps<Value>): ReactNode {
  const id = useId();
  return (
    <div role="radiogroup" {...useFieldControl()} {...props} className="grid gap-2">
      {options.map((option) => (
        <ChoiceLabel key={option.value} label={option.label} hint={option.hint}>
          <input
            type="radio"
            name={id}
            value={option.value}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onValueChange(option.value)}
            className="size-4 accent-accent"
          />
        </ChoiceLabel>
      ))}
    </div>
  );
}
