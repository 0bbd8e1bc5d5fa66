'use client';

import Link from 'next/link';
import { useEffect, useRef, type ReactNode } from 'react';
import { Badge } from './badge';
import { cn } from './cn';

interface TabNavProps {
  label: string;
  tabs: readonly { href: string; label: ReactNode; active: boolean; count?: number }[];
}

export function TabNav({ label, tabs }: TabNavProps): ReactNode {
  const bar = useRef<HTMLElement>(null);
  const current = tabs.findIndex(({ active }) => active);
  useEffect(() => {
    const nav = bar.current;
    const tab = nav?.children[current];
    if (!nav || !(tab instanceof HTMLElement)) return;
    // Not scrollIntoView, which would move the page as well.
    const observer = new ResizeObserver(() => {
      nav.scrollLeft = tab.offsetLeft - (nav.clientWidth - tab.offsetWidth) / 2;
    });
    observer.observe(nav);
    return () => observer.disconnect();
  }, [current]);

  return (
    <nav
      ref={bar}
      aria-label={label}
      className="relative flex gap-x-1 shadow-[inset_0_-1px_var(--color-line)] [--behind:var(--color-canvas)] max-md:scroll-shades md:flex-wrap"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.active ? 'page' : undefined}
          className={cn(
            'flex h-10 shrink-0 items-center gap-1 border-b-2 px-2 md:px-1.5 xl:grow xl:justify-center text-[13px] font-medium -outline-offset-2',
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
