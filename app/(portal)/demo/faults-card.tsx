'use client';

import { Wrench } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { toastError } from '@/components/api/toast-error';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SampleRow, type Sample } from './sample-row';
import { SignalSummary } from './signal-summary';

function FaultBadge({ sample: { server, fault } }: { sample: Sample }): ReactNode {
  if (server.auditing) return <Badge tone="info">Auditing</Badge>;
  return fault?.present ? <Badge tone="danger">Faulty</Badge> : <Badge tone="success">Repaired</Badge>;
}

export function FaultsCard({ samples, readAt }: { samples: Sample[]; readAt: number }): ReactNode {
  const { mutate, isPending, variables } = useAction('PATCH /demo/faults');
  const change = (present: boolean, name?: Sample['name']): void =>
    mutate({ body: { present, samples: name && [name] } }, { onError: toastError });
  const isChanging = (name?: Sample['name']): boolean => isPending && variables.body.samples?.[0] === name;
  const anyFault = samples.some(({ fault }) => fault?.present);

  return (
    <Card
      flush
      title="Repair the faults"
      description={
        <>
          Here you play the vendors, in any role. A repair changes the sample server and queues an audit, whose result
          moves the four signals of{' '}
          <Link href="/posture" className="link">
            Posture
          </Link>
          .
        </>
      }
      actions={
        <Button
          variant="primary"
          pending={isChanging()}
          disabledReason={!anyFault && 'Every fault is repaired.'}
          onClick={() => change(false)}
        >
          <Wrench aria-hidden />
          Repair all
        </Button>
      }
    >
      <SignalSummary readAt={readAt} repaired={!anyFault && !samples.some(({ server }) => server.auditing)} />
      <ul className="divide-y">
        {samples.map((sample) => {
          const [label, present] = sample.fault?.present ? ['Repair', false] : ['Break again', true];
          return (
            <SampleRow key={sample.name} sample={sample}>
              <div className="flex w-full md:w-44 items-center justify-between gap-3">
                <FaultBadge sample={sample} />
                <Button
                  variant={present ? 'ghost' : 'secondary'}
                  aria-label={`${label}: ${sample.name}`}
                  pending={isChanging(sample.name)}
                  onClick={() => change(present, sample.name)}
                >
                  {label}
                </Button>
              </div>
            </SampleRow>
          );
        })}
      </ul>
    </Card>
  );
}
