'use client';

import { ChevronRight, LoaderCircle } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { DEMO_ACCOUNTS } from '@/lib/demo/accounts';
import { useRoleSwitch, type SignInAs } from './use-role-switch';

export function RoleButtons({ next, signInAs }: { next: string; signInAs: SignInAs }): ReactNode {
  const id = useId();
  const { mutate, error, variables, status } = useRoleSwitch(signInAs);
  const chosen = status === 'pending' || status === 'success' ? variables.role : null;
  return (
    <div className="space-y-2">
      {DEMO_ACCOUNTS.map(({ role, tries }) => (
        <button
          key={role}
          type="button"
          aria-labelledby={`${id}-${role}`}
          aria-describedby={`${id}-${role}-tries`}
          aria-busy={chosen === role}
          onClick={() => chosen ?? mutate({ role, path: next })}
          className="flex w-full items-center gap-3 rounded-lg border border-line-strong px-3 py-2.5 text-left shadow-xs transition-colors hover:bg-subtle [&>svg]:size-4 [&>svg]:shrink-0 [&>svg]:text-muted"
        >
          <span className="flex-1">
            <span id={`${id}-${role}`} className="block font-medium">
              Continue as {role}
            </span>
            <span id={`${id}-${role}-tries`} className="block text-[13px] text-muted">
              {tries}
            </span>
          </span>
          {chosen === role ? <LoaderCircle aria-hidden className="animate-spin" /> : <ChevronRight aria-hidden />}
        </button>
      ))}
      {error && <Callout tone="danger">{error.message}</Callout>}
    </div>
  );
}
