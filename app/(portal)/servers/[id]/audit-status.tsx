'use client';

import { LoaderCircle } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import type { CollectionFailure } from '@/lib/audit/model/snapshot';
import { isHosted, runsLocally } from '@/lib/inventory/kinds';
import { isAudited } from '@/lib/inventory/stages';

const FIX_LABELS = {
  credentials: 'Set credentials',
  revision: 'Check how it starts',
  network: 'Give it a network for listing',
  catalogue: 'Attach a saved catalogue',
};

/** The parts of the Settings tab that can cure each cause. */
const FIXES: Partial<Record<string, (keyof typeof FIX_LABELS)[]>> = {
  unreachable: ['revision'],
  'needs-credentials': ['credentials', 'catalogue'],
  'address-refused': ['revision'],
  timeout: ['credentials', 'revision', 'network', 'catalogue'],
  'too-large': [],
  exited: ['credentials', 'revision', 'network', 'catalogue'],
  protocol: ['revision', 'catalogue'],
  'partial-list': ['catalogue'],
  'install-failed': ['revision'],
  'no-sandbox': ['catalogue'],
  'path-refused': ['revision', 'catalogue'],
  unsupported: ['catalogue'],
} satisfies Record<CollectionFailure['code'], (keyof typeof FIX_LABELS)[]>;

export function AuditStatus(): ReactNode {
  const { server, revision, hrefOf, whyNot } = useServer();
  const { activeRun, lastRun } = revision;
  if (activeRun) {
    return (
      <p role="status" className="flex items-center gap-2.5 rounded-lg border bg-info-soft px-3 py-2.5 text-[13px]">
        <LoaderCircle aria-hidden className="size-4 shrink-0 animate-spin text-info" />
        <span className="font-semibold">{activeRun.status === 'queued' ? 'Audit queued' : 'Auditing'}</span>
        <ServerText
          truncate
          text={activeRun.step ?? (activeRun.status === 'queued' ? 'Waiting for a worker' : 'Starting')}
        />
      </p>
    );
  }
  if (lastRun?.status !== 'incomplete' || !isAudited(server.stage)) return null;

  const code = lastRun.problemCode ?? '';
  const fixes = whyNot('servers:edit') ? [] : (FIXES[code] ?? []);
  const links = fixes
    .filter((part) => part !== 'network' || runsLocally(revision.kind))
    .map((part) => ({
      href: `${hrefOf('settings')}#${part}`,
      label: part === 'revision' && isHosted(revision.kind) ? 'Check the address' : FIX_LABELS[part],
    }));
  const needsSignIn = code === 'identity-lapsed' || (code === 'needs-credentials' && !runsLocally(revision.kind));
  if (needsSignIn && !whyNot('servers:edit')) links.unshift({ href: hrefOf('access'), label: 'Open access' });
  if (!whyNot('settings:manage')) {
    if (code === 'address-refused') links.unshift({ href: '/settings', label: 'Open allowed networks' });
    if (code === 'path-refused') links.unshift({ href: '/settings', label: 'Open allowed folders' });
  }
  return (
    <Callout tone="warning" title="The last audit is incomplete">
      <ServerText text={lastRun.problem ?? 'A required rule was skipped or ended in an error.'} limit={600} />
      <div className="mt-2 flex flex-wrap gap-2">
        {[...links, { href: hrefOf('audits'), label: 'See the audit' }].map(({ href, label }) => (
          <Button key={href} asChild size="sm">
            <Link href={href}>{label}</Link>
          </Button>
        ))}
      </div>
    </Callout>
  );
}
