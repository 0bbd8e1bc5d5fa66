import type { ReactNode } from 'react';
import { cn } from './cn';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding around the body, for tables and lists. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps): ReactNode {
  return (
    <section className={cn('min-w-0 rounded-lg border bg-surface shadow-xs', flush && 'overflow-hidden', className)}>
      {(title || actions) && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3 not-last:border-b">
          <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
            {title && <h2 className="font-semibold">{title}</h2>}
            {description && <div className="mt-0.5 text-[13px] text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children && <div className={cn(!flush && 'p-4')}>{children}</div>}
    </section>
  );
}
