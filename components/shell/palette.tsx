'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Search, Server } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { useRef, useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { SeverityBadge } from '@/components/status/severity-badge';
import { StageBadge } from '@/components/status/stage-badge';
import { ServerText } from '@/components/text/server-text';
import { Kbd } from '@/components/ui/kbd';
import { dialogClasses } from '@/components/ui/modal-frame';
import { destinationsFor } from './destinations';

const MATCHES = 6;

interface Choice {
  href: string;
  content: ReactNode;
}

function useChoices(q: string): { groups: [string, Choice[]][]; searching: boolean; problem?: string } {
  const options = { enabled: q !== '', placeholderData: keepPreviousData };
  const servers = useApi('GET /servers', { query: { q, limit: MATCHES } }, options);
  const findings = useApi('GET /findings', { query: { q, limit: MATCHES, status: ['open', 'acknowledged'] } }, options);
  const pages = destinationsFor(useMe())
    .filter(({ label }) => label.toLowerCase().includes(q.toLowerCase()))
    .map(({ href, label, icon: Icon }) => ({
      href,
      content: (
        <>
          <Icon aria-hidden className="size-4 text-muted" />
          {label}
        </>
      ),
    }));
  if (!q) return { groups: [['Pages', pages]], searching: false };

  const serverChoices = (servers.data?.items ?? []).map((server) => ({
    href: `/servers/${server.id}`,
    content: (
      <>
        <Server aria-hidden className="size-4 shrink-0 text-muted" />
        <ServerText text={server.name} truncate className="flex-1" />
        <StageBadge stage={server.stage} />
      </>
    ),
  }));
  const findingChoices = (findings.data?.items ?? []).map((finding) => ({
    href: `/findings/${finding.id}`,
    content: (
      <>
        <span className="min-w-0 flex-1">
          <ServerText text={finding.message} truncate />
          <ServerText text={finding.server.name} truncate className="text-xs text-muted" />
        </span>
        <SeverityBadge severity={finding.severity} />
      </>
    ),
  }));
  return {
    groups: [
      ['Pages', pages],
      ['Servers', serverChoices],
      ['Open findings', findingChoices],
    ],
    searching: servers.isFetching || findings.isFetching,
    problem: (servers.error ?? findings.error)?.message,
  };
}

function Choices({ onChosen }: { onChosen: () => void }): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState('');
  const [highlighted, setHighlighted] = useState('');
  const { groups, searching, problem } = useChoices(typed.trim());
  const hrefs = groups.flatMap(([, choices]) => choices.map(({ href }) => href));
  return (
    // Matches arrive after the keystroke, so cmdk's own highlight can rest on one that has gone.
    <Command
      label="Search"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={hrefs.includes(highlighted) ? highlighted : (hrefs[0] ?? '')}
      onValueChange={setHighlighted}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search aria-hidden className="size-4 text-muted" />
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={200}
          placeholder="Jump to a page, server or finding"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted sm:text-sm"
        />
        <Kbd>Esc</Kbd>
      </div>
      <Command.List className="max-h-[60dvh] overflow-y-auto p-1.5">
        {groups
          .filter(([, choices]) => choices.length > 0)
          .map(([heading, choices]) => (
            <Command.Group
              key={heading}
              heading={<span className="block px-2.5 py-1.5 text-xs text-muted">{heading}</span>}
            >
              {choices.map(({ href, content }) => (
                <Command.Item
                  key={href}
                  value={href}
                  onSelect={() => {
                    onChosen();
                    router.push(href);
                  }}
                  className="flex min-h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-1.5 text-[13px] aria-selected:bg-subtle"
                >
                  {content}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
      </Command.List>
      {(problem || hrefs.length === 0) && (
        <p role="status" className="px-4 pt-5 pb-8 text-center text-[13px] text-muted">
          {problem ?? (searching ? 'Searching…' : 'No page, server or open finding matches.')}
        </p>
      )}
    </Command>
  );
}

export function Palette({ open, onOpenChange }: { open: boolean; onOpenChange: (open: boolean) => void }): ReactNode {
  const opener = useRef<Element | null>(null);
  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 animate-appear bg-black/30 dark:bg-black/60" />
        <Dialog.Content
          aria-describedby={undefined}
          onOpenAutoFocus={() => {
            opener.current = document.activeElement;
          }}
          onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
          className={`fixed z-50 overflow-hidden bg-surface shadow-2xl ${dialogClasses()}`}
        >
          <Dialog.Title className="sr-only">Jump to</Dialog.Title>
          <Choices onChosen={() => onOpenChange(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
