'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleAlert, User } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { can } from '@/lib/access/permissions';

const STRIP =
  'flex items-start gap-2 px-4 py-2 text-[13px]/5 lg:px-8 [&>svg]:mt-0.5 [&>svg]:size-4 [&>svg]:shrink-0 print:hidden';

async function readTrouble(): Promise<string | null> {
  const response = await fetch('/api/health');
  const health: { scheduler: string } = await response.json();
  if (!response.ok) return 'Gatehouse cannot reach its database. What you see may be out of date.';
  if (health.scheduler !== 'stopped') return null;
  return 'The scheduler has stopped. Servers are not being re-audited, so results may be out of date. Restart Gatehouse or its worker.';
}

export function HealthBanner(): ReactNode {
  const { data, isError } = useQuery({ queryKey: ['health'], queryFn: readTrouble, refetchInterval: IDLE_POLL_MS });
  const trouble = isError ? 'Gatehouse is not answering. What you see may be out of date.' : data;
  if (!trouble) return null;
  return (
    <p role="alert" className={`${STRIP} bg-danger font-medium text-on-accent`}>
      <CircleAlert aria-hidden />
      {trouble}
    </p>
  );
}

export function TeamOfOneNote(): ReactNode {
  const me = useMe();
  if (!me.teamOfOne) return null;
  return (
    <p className={`${STRIP} border-b bg-warning-soft text-warning`}>
      <User aria-hidden />
      <span>
        Team-of-one mode is on: one person can both request and approve, and each such approval is marked.{' '}
        {can(me, 'settings:manage') && (
          <Link href="/settings" className="underline underline-offset-2">
            Change this
          </Link>
        )}
      </span>
    </p>
  );
}
