'use client';

import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { OwnerSelect } from '@/components/lists/owner-select';
import { can } from '@/lib/access/permissions';

/** Whoever may not assign owners owns what they add, and is not asked. */
export function NewOwnerField(): ReactNode {
  const me = useMe();
  return (
    can(me, 'servers:assign') && <OwnerSelect hint="Needed before sandbox. Nobody approves a server that they own." />
  );
}

export function newOwnerFrom(form: FormData): string | undefined {
  return String(form.get('ownerId') ?? '') || undefined;
}
