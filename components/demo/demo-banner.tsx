'use client';

import { Check, ChevronDown } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { Button } from '@/components/ui/button';
import { DropdownMenu, DropdownMenuItem } from '@/components/ui/dropdown-menu';
import type { Role } from '@/lib/access/permissions';
import { DEMO_ACCOUNTS } from '@/lib/demo/accounts';
import { SampleDataStrip } from './sample-data-strip';
import { useRoleSwitch, type SignInAs } from './use-role-switch';

/** Pages that every role may open, and that are worth seeing again as another. */
const SHARED_PAGE = /^\/(demo|findings(\/.+)?|servers\/(?!new)[^/]+(\/(review|findings|tools))?)$/;

export function DemoBanner({ signInAs }: { signInAs: SignInAs }): ReactNode {
  const me = useMe();
  const { mutate, isPending } = useRoleSwitch(signInAs);

  function switchTo(role: Role): void {
    const { pathname, search } = window.location;
    const path = SHARED_PAGE.test(pathname) ? pathname + search : '/';
    mutate({ role, path }, { onError: toastError });
  }

  const trigger = (
    <Button size="sm" pending={isPending}>
      Switch role
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <SampleDataStrip>
      <Link href="/demo" className="font-medium underline underline-offset-2">
        Demo guide
      </Link>
      <DropdownMenu trigger={trigger}>
        {DEMO_ACCOUNTS.map(({ role, email }) => (
          <DropdownMenuItem
            key={role}
            role="menuitemradio"
            aria-checked={email === me.email}
            onSelect={() => switchTo(role)}
          >
            {role.replace(/^./, (first) => first.toUpperCase())}
            {email === me.email && <Check aria-hidden className="ml-auto" />}
          </DropdownMenuItem>
        ))}
      </DropdownMenu>
    </SampleDataStrip>
  );
}
