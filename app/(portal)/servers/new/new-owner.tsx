'use client';

import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { OwnerSelect } from '@/components/lists/owner-select';
import { can } from '@/lib/access/permissions';
import type { Details } from './use-details';

/** Whoever may not assign owners owns what they add, and is not asked. */
export function NewOwnerField({ details, forTheRest }: { details: Details; forTheRest?: boolean }): ReactNode {
  const me = useMe();
  const hint = forTheRest
    ? 'For the rows that name no known owner.'
    : 'Needed before sandbox. Nobody approves a server that they own.';
  return (
    can(me, 'servers:assign') && (
      <OwnerSelect hint={hint} defaultOwnerId={details.ownerId} onChange={(ownerId) => details.change({ ownerId })} />
    )
  );
}
