'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { useRoleSwitch, type SignInAs } from '@/components/demo/use-role-switch';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Role } from '@/lib/access/permissions';
import { DEMO_ACCOUNTS } from '@/lib/demo/accounts';
import type { Sample } from './sample-row';

type Stop = [text: string, href: string];

function toursOf(samples: Sample[]): Record<Role, { title: string; stops: Stop[] }> {
  const tab = (name: Sample['name'], path: string): string =>
    `/servers/${samples.find((sample) => sample.name === name)?.server.id}/${path}`;
  return {
    reviewer: {
      title: 'Reviewer',
      stops: [
        ['Approve the pilot of meeting-rooms', tab('meeting-rooms', 'review')],
        ['Re-approve glossary from its diff', tab('glossary', 'review')],
        ['See what poisons support-desk', tab('support-desk', 'findings')],
      ],
    },
    owner: {
      title: 'Owner',
      stops: [
        ['Acknowledge a finding in your inbox', '/'],
        ['See what expenses lacks for pilot', tab('expenses', 'review')],
        ['Connect a client to handbook', tab('handbook', 'gateway')],
      ],
    },
    viewer: {
      title: 'Viewer',
      stops: [
        ['Read the month’s four signals', '/posture'],
        ['See the repairs behind MTTR', '/posture?signal=mttrHours'],
        ['Follow handbook to production', tab('handbook', 'history')],
      ],
    },
    admin: {
      title: 'Admin',
      stops: [
        ['Change what a stage requires', '/policy'],
        ['Invite a colleague', '/people'],
        ['Verify the trail', '/trail'],
      ],
    },
  };
}

export function Tours({ samples, signInAs }: { samples: Sample[]; signInAs: SignInAs }): ReactNode {
  const me = useMe();
  const { mutate, isPending, variables } = useRoleSwitch(signInAs);
  const tours = toursOf(samples);
  return (
    <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">
      {DEMO_ACCOUNTS.map(({ role }) => {
        const { title, stops } = tours[role];
        const isMine = role === me.role;
        const action = isMine ? (
          <Badge tone="accent" className="my-1">
            You
          </Badge>
        ) : (
          <Button
            size="sm"
            aria-label={`Switch to ${role}`}
            pending={isPending && variables.role === role}
            onClick={() => mutate({ role, path: '/demo' }, { onError: toastError })}
          >
            Switch
          </Button>
        );
        return (
          <Card key={role}>
            <div className="mb-2 flex items-center justify-between gap-2">
              <h2 className="font-semibold">{title}</h2>
              {action}
            </div>
            <ol className="list-decimal space-y-1.5 pl-4 [&>li]:pl-1 text-[13px] text-muted">
              {stops.map(([text, href]) => (
                <li key={text}>
                  {isMine ? (
                    <Link href={href} prefetch={false} className="link">
                      {text}
                    </Link>
                  ) : (
                    text
                  )}
                </li>
              ))}
            </ol>
          </Card>
        );
      })}
    </div>
  );
}
