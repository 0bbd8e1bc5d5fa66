'use client';

import { Switch as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { ChoiceLabel, type ChoiceText } from './choice-label';
import { cn } from './cn';
import { useFieldControl } from './field';

export function Switch({ label, hint, className, ...props }: Primitive.SwitchProps & ChoiceText): ReactNode {
  return (
    <ChoiceLabel label={label} hint={hint}>
      <Primitive.Root
        {...useFieldControl()}
        {...props}
        className={cn(
          'h-4.5 w-8 shrink-0 rounded-full bg-control p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent',
          className,
        )}
      >
        <Primitive.Thumb className="block size-3.5 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3.5" />
      </Primitive.Root>
    </ChoiceLabel>
  );
}
