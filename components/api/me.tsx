'use client';

import { createContext, use, type ReactNode } from 'react';
import type { Me } from '@/lib/access/schemas';
import { useApi } from './hooks';

const MeContext = createContext<Me | null>(null);
const REFRESH_MS = 60_000;

/** A layout is not rendered again between its pages, so a new role or mode has to be asked for. */
export function MeProvider({ me, children }: { me: Me; children: ReactNode }): ReactNode {
  const { data } = useApi('GET /me', {}, { initialData: me, staleTime: REFRESH_MS, refetchInterval: REFRESH_MS });
  return <MeContext value={data ?? me}>{children}</MeContext>;
}

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe needs the portal layout around it.');
  return me;
}
