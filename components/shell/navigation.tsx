'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { CSSProperties, ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { destinationsFor, GROUPS } from './destinations';

function InboxCount(): ReactNode {
  const { data } = useApi('GET /inbox', {}, { refetchInterval: 30_000 });
  const count = data?.sections.reduce((sum, section) => sum + section.total, 0) ?? 0;
  if (count === 0) return null;
  return (
    <span className="ml-auto flex">
      <Badge tone="accent">{count > 99 ? '99+' : count}</Badge>
      <span className="sr-only">waiting</span>
    </span>
  );
}

/** Rows shrink from 32 to 24 px so that all fit; 16.5rem is the rest of the sidebar. */
const ROW_HEIGHT = 'h-9 lg:h-[clamp(1.5rem,(100dvh-16.5rem)/var(--rows),2rem)]';

function reveal(link: HTMLElement | null): void {
  const nav = link?.closest('nav');
  if (!link || !nav) return;
  // Not scrollIntoView, after which Tab would start here instead of at the skip link.
  const hidden = link.getBoundingClientRect().bottom - nav.getBoundingClientRect().bottom;
  if (hidden > 0) nav.scrollTop += hidden;
}

export function Navigation(): ReactNode {
  const destinations = destinationsFor(useMe());
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav
      aria-label="Main"
      style={{ '--rows': destinations.filter(({ group }) => group).length } as CSSProperties}
      className="min-h-0 flex-1 space-y-4 overflow-y-auto px-3 py-1 lg:[@media(max-height:57rem)]:space-y-1.5"
    >
      {GROUPS.filter((group) => destinations.some((each) => each.group === group)).map((group, index) => (
        <div key={group}>
          {index > 0 && <p className="px-2 pb-0.5 text-xs text-muted">{group}</p>}
          <ul aria-label={group}>
            {destinations
              .filter((each) => each.group === group)
              .map(({ href, label, icon: Icon }) => (
                <li key={href}>
                  <Link
                    href={href}
                    prefetch={false}
                    ref={href === section ? reveal : undefined}
                    aria-current={href === section ? 'page' : undefined}
                    className={cn(
                      'flex items-center gap-2.5 rounded-md px-2 text-[13px] font-medium',
                      ROW_HEIGHT,
                      href === section ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-subtle hover:text-fg',
                    )}
                  >
                    <Icon aria-hidden className="size-4" />
                    {label}
                    {href === '/' && <InboxCount />}
                  </Link>
                </li>
              ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
