'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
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

export function Navigation(): ReactNode {
  const destinations = destinationsFor(useMe());
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav aria-label="Main" className="min-h-0 flex-1 space-y-4 overflow-y-auto px-3 py-2">
      {GROUPS.filter((group) => destinations.some((each) => each.group === group)).map((group, index) => (
        <div key={group}>
          {index > 0 && <p className="px-2 pb-1 text-xs text-muted">{group}</p>}
          <ul aria-label={group} className="space-y-px">
            {destinations
              .filter((each) => each.group === group)
              .map(({ href, label, icon: Icon }) => (
                <li key={href}>
                  <Link
                    href={href}
                    prefetch={false}
                    aria-current={href === section ? 'page' : undefined}
                    className={cn(
                      'flex h-9 items-center gap-2.5 rounded-md px-2 text-[13px] font-medium lg:h-8',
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
