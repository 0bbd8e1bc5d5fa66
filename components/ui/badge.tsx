import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

export const TONES = {
  neutral: 'border-line bg-subtle text-muted',
  accent: 'border-accent/20 bg-accent-soft text-accent',
  info: 'border-info/20 bg-info-soft text-info',
  success: 'border-success/20 bg-success-soft text-success',
  warning: 'border-warning/20 bg-warning-soft text-warning',
  serious: 'border-serious/20 bg-serious-soft text-serious',
  danger: 'border-danger/20 bg-danger-soft text-danger',
  critical: 'border-danger bg-danger text-on-accent',
};
export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      {...props}
      className={cn(
        'inline-flex h-5 w-fit shrink-0 items-center gap-1 rounded-md border px-1.5 align-middle text-xs font-medium whitespace-nowrap [&_svg]:size-3 [&_svg]:shrink-0',
        TONES[tone],
        className,
      )}
    />
  );
}
