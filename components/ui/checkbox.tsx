'use client';

import type { ComponentProps, ReactNode } from 'react';
import { ChoiceLabel, type ChoiceText } from './choice-label';
import { cn } from './cn';

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange' | 'type' | 'ref'>, ChoiceText {
  indeterminate?: boolean;
  onCheckedChange?: (checked: boolean) => void;
}

export function Checkbox({
  label,
  hint,
  indeterminate = false,
  onCheckedChange,
  className,
  ...props
}: CheckboxProps): ReactNode {
  return (
    <ChoiceLabel label={label} hint={hint}>
      <input
        type="checkbox"
        {...props}
        ref={(input) => {
          if (input) input.indeterminate = indeterminate;
        }}
        onChange={(event) => onCheckedChange?.(event.target.checked)}
        className={cn('block size-4 shrink-0 cursor-pointer accent-accent', className)}
      />
    </ChoiceLabel>
  );
}
