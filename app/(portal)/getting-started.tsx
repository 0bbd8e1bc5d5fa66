'use client';

import { Check } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { can } from '@/lib/access/permissions';
import type { Inbox } from '@/lib/posture/schemas';
import { AuditExampleButton, AuditOutcome, EXAMPLE_PACKAGE, useFirstServer } from './first-audit';

export function GettingStarted({ progress }: { progress: Inbox['gettingStarted'] }): ReactNode {
  const me = useMe();
  const server = useFirstServer(progress.servers > 0);
  const steps = [
    {
      title: 'Add a server',
      text: (
        <>
          Paste a URL, a package name or a client’s config. With none at hand, try the example: it fetches{' '}
          <code className="wrap-anywhere">{EXAMPLE_PACKAGE}</code> from npm and runs it in the sandbox.
        </>
      ),
      done: progress.servers > 0,
      link: { label: 'Add server', href: '/servers/new' },
      alternative: <AuditExampleButton />,
    },
    {
      title: 'Get a first audit',
      text: server ? (
        <AuditOutcome server={server} />
      ) : (
        'It starts by itself. Each finding comes with its evidence and a remedy.'
      ),
      done: server?.covered ?? false,
      link: server && { label: 'See the audit', href: `/servers/${server.id}` },
      staysOpen: true,
    },
    {
      title: 'Invite people',
      text: (
        <>
          Nobody approves a server that they own, so it takes an owner and a reviewer. An admin who works alone can turn
          on team-of-one mode in{' '}
          {can(me, 'settings:manage') ? (
            <Link href="/settings" className="link">
              Settings
            </Link>
          ) : (
            'Settings'
          )}
          .
        </>
      ),
      done: progress.people > 1 || me.teamOfOne,
      link: can(me, 'people:manage') && { label: 'Invite people', href: '/people' },
    },
    {
      title: 'Approve a first stage',
      text: 'Its Review tab lists what is missing. The owner requests sandbox there, and a reviewer approves. Servers already in use can be adopted from the list.',
      done: progress.approvals > 0,
      link: server && { label: 'Open the review', href: `/servers/${server.id}/review` },
    },
  ];
  const next = steps.find(({ done }) => !done);
  return (
    <Card flush title="Get started" description="Four steps to a first approved server.">
      <ol className="divide-y">
        {steps.map((step, index) => (
          <li key={step.title} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-4">
            <span
              className={cn(
                'grid size-7 place-items-center rounded-full text-xs font-semibold',
                step.done ? 'bg-success-soft text-success' : 'bg-accent-soft text-accent',
              )}
            >
              {step.done ? <Check role="img" aria-label="Done" className="size-4" /> : index + 1}
            </span>
            <div className="flex-1 basis-56">
              <p className={cn('font-medium', step.done && 'text-muted')}>{step.title}</p>
              {(!step.done || step.staysOpen) && <p className="max-w-2xl text-[13px] text-muted">{step.text}</p>}
            </div>
            {!step.done && step.alternative}
            {(!step.done || step.staysOpen) && step.link && (
              <Button asChild variant={step === next ? 'primary' : 'secondary'}>
                <Link href={step.link.href}>{step.link.label}</Link>
              </Button>
            )}
          </li>
        ))}
      </ol>
      {progress.servers === 0 && (
        <p className="border-t bg-subtle/50 px-4 py-3 text-[13px] text-muted">
          To look around first, start Gatehouse with <code>--demo</code>. It opens sample servers with a month of
          history, apart from this installation.
        </p>
      )}
    </Card>
  );
}
