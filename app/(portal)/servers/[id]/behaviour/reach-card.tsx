'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { useServer } from '@/components/servers/server-context';
import { useEditRefusal } from '@/components/servers/use-edit-refusal';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Reach } from '@/lib/behaviour/schemas';

const PARTS = {
  destinations: {
    title: 'Destinations',
    description: 'Hosts that it chose to reach, against those declared.',
    none: 'It reached no host of its own accord, and declares none.',
  },
  programs: {
    title: 'Programs',
    description: 'Programs that it chose to start, against those declared.',
    none: 'It started no program of its own accord, and declares none.',
  },
};

function Standing({ declared, observed }: Reach): ReactNode {
  if (!declared) return <Badge tone="warning">Not declared</Badge>;
  return observed ? <Badge tone="success">Declared</Badge> : <Badge>Declared, not seen</Badge>;
}

export function ReachCard({ part, reaches }: { part: keyof typeof PARTS; reaches: Reach[] }): ReactNode {
  const { server, revision, choice, choose } = useServer();
  const edit = useAction('PATCH /servers/{id}/revisions/{revision}');
  const refusal = useEditRefusal();
  const { title, description, none } = PARTS[part];
  const undeclared = reaches.filter(({ declared }) => !declared).map(({ name }) => name);
  // An approved revision stays as it is, so the declaration goes into the candidate.
  const target = revision.editable ? choice : 'candidate';
  const { settings, programs } = server[target] ?? revision;
  const declared = part === 'programs' ? programs : settings.destinations;
  const waiting = (name: string): boolean => target !== choice && declared.includes(name);

  function declare(names: string[]): void {
    edit.mutate(
      { id: server.id, revision: target, body: { [part]: [...new Set([...declared, ...names])] } },
      {
        onError: toastError,
        onSuccess: () =>
          target === choice
            ? toast.success('Declared')
            : toast.success('Declared in the candidate. Approval makes it live.', {
                action: { label: 'Show', onClick: () => choose('candidate') },
              }),
      },
    );
  }
  const button = (label: string, names: string[], name?: string): ReactNode => (
    <Button
      size="sm"
      aria-label={name && `${label}: ${name}`}
      pending={edit.isPending}
      disabledReason={refusal}
      onClick={() => declare(names)}
    >
      {label}
    </Button>
  );

  return (
    <div id={part} className="grid min-w-0">
      <Card
        flush
        title={title}
        description={description}
        actions={undeclared.filter((name) => !waiting(name)).length > 1 && button('Declare all', undeclared)}
      >
        <ul
          aria-label={title}
          className="max-h-80 divide-y overflow-y-auto text-[13px]"
          tabIndex={reaches.length > 6 ? 0 : undefined}
        >
          {reaches.map((reach, index) => (
            <li key={index} className="flex min-h-11 flex-wrap items-center gap-2 px-4 py-2">
              <ServerText mono text={reach.name} limit={120} className="mr-auto" />
              <span className="flex flex-wrap items-center gap-2">
                {reach.newSinceApproval && <Badge tone="danger">New since approval</Badge>}
                <Standing {...reach} />
                {!reach.declared &&
                  (waiting(reach.name) ? (
                    <Badge tone="info">In the candidate</Badge>
                  ) : (
                    button(target === choice ? 'Declare' : 'Declare in candidate', [reach.name], reach.name)
                  ))}
              </span>
            </li>
          ))}
          {reaches.length === 0 && <li className="px-4 py-3 text-muted">{none}</li>}
        </ul>
      </Card>
    </div>
  );
}
