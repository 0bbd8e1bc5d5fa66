import { Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badge';
import { cn } from './cn';

interface EmptyStateProps {
  icon?: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  description?: ReactNode;
  action?: ReactNode;
  className?: string;
}

export function EmptyState({
  icon: Icon = Inbox,
  tone = 'neutral',
  title,
  description,
  action,
  className,
}: EmptyStateProps): ReactNode {
  return (
    <div className={cn('flex flex-col items-center px-6 py-12 text-center wrap-anywhere', className)}>
      <span className={cn('mb-3 rounded-lg border p-2.5', TONES[tone])}>
        <Icon aria-hidden className="size-4.5" />
      </span>
      <p className="font-medium">{title}</p>
      {description && <div className="mt-1 max-w-md text-[13px] text-muted">{description}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
