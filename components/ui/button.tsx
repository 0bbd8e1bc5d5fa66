'use client';

import { LoaderCircle } from 'lucide-react';
import { Slot } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { Tooltip } from './tooltip';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-xs hover:bg-accent/90',
  secondary: 'border border-line-strong bg-surface text-fg shadow-xs hover:bg-subtle',
  ghost: 'text-muted hover:bg-subtle hover:text-fg',
  danger: 'bg-danger text-on-accent shadow-xs hover:bg-danger/90',
};
const SIZES = {
  sm: 'h-7 px-2.5 text-xs',
  md: 'h-8 px-3 text-[13px]',
  lg: 'h-10 px-4 text-sm',
  icon: 'size-8',
  'icon-sm': 'size-6',
};

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  asChild?: boolean;
  pending?: boolean;
  /** Disables the button but keeps it focusable, so that everyone can learn why. */
  disabledReason?: string | null | false;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  asChild,
  pending,
  disabledReason,
  className,
  children,
  onClick,
  onPointerDown,
  ...props
}: ButtonProps): ReactNode {
  const Element = asChild ? Slot.Root : 'button';
  const blocked = Boolean(pending || disabledReason);
  return (
    <Tooltip content={disabledReason}>
      <Element
        type={asChild ? undefined : 'button'}
        aria-disabled={blocked || undefined}
        aria-busy={pending || undefined}
        {...props}
        // Preventing the default also stops a form's submit, a link's navigation and a menu's opening.
        onClick={blocked ? (event) => event.preventDefault() : onClick}
        onPointerDown={blocked ? undefined : onPointerDown}
        className={cn(
          'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:cursor-not-allowed disabled:opacity-50 aria-disabled:cursor-not-allowed aria-disabled:opacity-50 [&_svg]:size-3.5 [&_svg]:shrink-0',
          VARIANTS[variant],
          SIZES[size],
          className,
        )}
      >
        {pending && <LoaderCircle aria-hidden className="animate-spin" />}
        <Slot.Slottable>{children}</Slot.Slottable>
      </Element>
    </Tooltip>
  );
}
