'use client';

import { Menu, Search } from 'lucide-react';
import Link from 'next/link';
import { useState, useSyncExternalStore, type MouseEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Kbd } from '@/components/ui/kbd';
import { Logo } from '@/components/ui/logo';
import { ModalFrame } from '@/components/ui/modal-frame';
import { useHotkey } from '@/components/ui/use-hotkey';
import { AccountMenu } from './account-menu';
import { HealthBanner, TeamOfOneNote } from './banners';
import { Navigation } from './navigation';
import { Palette } from './palette';
import { Shortcuts } from './shortcuts';

const neverChanges = () => (): void => {};

interface ShellProps {
  onSignOut: () => Promise<void>;
  banner: ReactNode;
  children: ReactNode;
}

export function Shell({ onSignOut, banner, children }: ShellProps): ReactNode {
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [paletteOpen, setPaletteOpen] = useState(false);
  const [shortcutsOpen, setShortcutsOpen] = useState(false);
  const onApple = useSyncExternalStore(
    neverChanges,
    () => /Mac|iPhone|iPad/.test(navigator.userAgent),
    () => false,
  );
  useHotkey('mod+k', () => setPaletteOpen(!paletteOpen));
  useHotkey('?', () => setShortcutsOpen(true));

  function closeDrawerOnLink({ target }: MouseEvent): void {
    if (target instanceof Element && target.closest('a')) setDrawerOpen(false);
  }

  const menus = (
    <div className="flex min-h-0 flex-1 flex-col" onClick={closeDrawerOnLink}>
      <Navigation />
      <div className="border-t p-2">
        <AccountMenu onSignOut={onSignOut} />
      </div>
    </div>
  );

  return (
    <div className="lg:pl-56 print:pl-0">
      <a
        href="#content"
        className="floating fixed top-2 left-2 px-3 py-2 font-medium not-focus:-translate-y-20 not-focus:opacity-0"
      >
        Skip to content
      </a>
      <aside
        aria-label="Sidebar"
        className="fixed inset-y-0 left-0 flex w-56 flex-col border-r bg-surface max-lg:hidden print:hidden"
      >
        <div className="space-y-3 px-3 pt-4 pb-1">
          <Link href="/" prefetch={false} className="flex w-fit rounded-md px-1.5">
            <Logo />
          </Link>
          <Button
            className="w-full justify-start px-2 font-normal text-muted shadow-none"
            onClick={() => setPaletteOpen(true)}
          >
            <Search aria-hidden />
            <span className="flex-1 pl-1 text-left">Search…</span>
            <Kbd>{onApple ? '⌘K' : 'Ctrl K'}</Kbd>
          </Button>
        </div>
        {menus}
      </aside>
      <header className="sticky top-0 z-30 flex h-12 items-center gap-2 border-b bg-surface px-2 lg:hidden print:hidden">
        <Button
          variant="ghost"
          size="icon"
          aria-label="Open the menu"
          className="size-10 [&_svg]:size-5"
          onClick={() => setDrawerOpen(true)}
        >
          <Menu aria-hidden />
        </Button>
        <Logo className="flex-1" />
        <Button
          variant="ghost"
          size="icon"
          aria-label="Search everything"
          className="size-10 [&_svg]:size-5"
          onClick={() => setPaletteOpen(true)}
        >
          <Search aria-hidden />
        </Button>
      </header>
      <ModalFrame
        open={drawerOpen}
        onOpenChange={setDrawerOpen}
        title="Menu"
        className="inset-y-0 left-0 w-72 animate-appear border-r"
      >
        {menus}
      </ModalFrame>
      <Palette open={paletteOpen} onOpenChange={setPaletteOpen} onShortcuts={() => setShortcutsOpen(true)} />
      {shortcutsOpen && <Shortcuts modifier={onApple ? '⌘' : 'Ctrl'} onClose={() => setShortcutsOpen(false)} />}
      {banner}
      <main id="content" tabIndex={-1} className="outline-none">
        <HealthBanner />
        <TeamOfOneNote />
        <div className="mx-auto max-w-7xl px-4 py-6 lg:px-8 print:p-0">{children}</div>
      </main>
    </div>
  );
}
