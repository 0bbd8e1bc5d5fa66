'use client';

import { Braces, Check, ChevronsUpDown, CircleUser, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useMe } from '@/components/api/me';
import {
  DropdownMenu,
  DropdownMenuItem,
  DropdownMenuLabel,
  DropdownMenuSeparator,
} from '@/components/ui/dropdown-menu';

const THEMES = [
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
  { value: 'system', label: 'System', icon: Monitor },
];

export function AccountMenu({ onSignOut }: { onSignOut: () => Promise<void> }): ReactNode {
  const me = useMe();
  const { theme, setTheme } = useTheme();

  async function signOut(): Promise<void> {
    try {
      await onSignOut();
      // A full load, so that nothing this person read stays in memory for the next.
      window.location.assign('/sign-in');
    } catch {
      toast.error('Gatehouse did not answer, so you are still signed in. Try again.');
    }
  }

  const trigger = (
    <button type="button" className="flex w-full items-center gap-2.5 rounded-md p-2 text-left hover:bg-subtle">
      <span className="sr-only">Account menu:</span>
      <span
        aria-hidden
        className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
      >
        {[...me.name][0]}
      </span>
      <span className="min-w-0 flex-1">
        <span className="block truncate text-[13px] font-medium">{me.name}</span>
        <span className="block text-xs text-muted capitalize">{me.role}</span>
      </span>
      <ChevronsUpDown aria-hidden className="size-3.5 text-muted" />
    </button>
  );

  return (
    <DropdownMenu trigger={trigger} align="start">
      <DropdownMenuLabel>{me.email}</DropdownMenuLabel>
      <DropdownMenuItem asChild>
        <Link href="/account">
          <CircleUser aria-hidden />
          Account
        </Link>
      </DropdownMenuItem>
      <DropdownMenuItem asChild>
        <Link href="/api-reference">
          <Braces aria-hidden />
          API reference
        </Link>
      </DropdownMenuItem>
      <DropdownMenuSeparator />
      <DropdownMenuLabel>Theme</DropdownMenuLabel>
      {THEMES.map(({ value, label, icon: Icon }) => (
        <DropdownMenuItem
          key={value}
          role="menuitemradio"
          aria-checked={theme === value}
          onSelect={() => setTheme(value)}
        >
          <Icon aria-hidden />
          {label}
          {theme === value && <Check aria-hidden className="ml-auto" />}
        </DropdownMenuItem>
      ))}
      <DropdownMenuSeparator />
      <DropdownMenuItem onSelect={signOut}>
        <LogOut aria-hidden />
        Sign out
      </DropdownMenuItem>
    </DropdownMenu>
  );
}
