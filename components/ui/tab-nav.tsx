import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from './badge';
import { cn } from './cn';

interface TabNavProps {
  label: string;
  tabs: readonly { href: string; label: ReactNode; active: boolean; count?: number }[];
}

export function TabNav({ label, tabs }: TabNavProps): ReactNode {
  return (
    <nav aria-label={label} className="flex gap-1 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.active ? 'page' : undefined}
          className={cn(
            'flex h-10 shrink-0 items-center gap-1.5 border-b-2 px-2.5 text-[13px] font-medium -outline-offset-2',
            tab.active ? 'border-accent' : 'border-transparent text-muted hover:text-fg',
          )}
        >
          {tab.label}
          {tab.count !== undefined && <Badge>{tab.count.toLocaleString('en')}</Badge>}
        </Link>
      ))}
    </nav>
  );
}
