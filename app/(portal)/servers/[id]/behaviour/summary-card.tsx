'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { countOf } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import type { TestView } from '@/lib/behaviour/schemas';
import { TestButton } from './test-button';
import { useTimeline } from './use-timeline';

interface FigureProps {
  label: string;
  value: string | number;
  note: string;
  className?: string | false;
  onClick: () => void;
}

function Figure({ label, value, note, className, onClick }: FigureProps): ReactNode {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex flex-col bg-surface px-4 py-3 text-left -outline-offset-2 hover:bg-subtle"
    >
      <span className="text-[13px] text-muted">{label}</span>
      <span className={cn('text-2xl font-semibold', className)}>{value.toLocaleString('en')}</span>
      <span className="text-xs text-muted">{note}</span>
    </button>
  );
}

export function SummaryCard({ test }: { test: TestView }): ReactNode {
  const { show } = useTimeline();
  const { tools, calls, probes, decoySteps } = test;
  const tested = tools.filter(({ depth }) => depth !== 'not-tested').length;
  const probed = tools.filter(({ depth }) => depth === 'probed').length;
  const undeclared = (part: 'destinations' | 'programs'): number => test[part].filter((one) => !one.declared).length;
  const [hosts, programs] = [undeclared('destinations'), undeclared('programs')];
  const goTo = (id: string) => () => document.getElementById(id)?.scrollIntoView();
  return (
    <Card
      flush
      title={
        <>
          Tested in the sandbox <Time value={test.observedAt} />
        </>
      }
      description="With made-up credentials, planted decoys and a fake internet. It is tested again daily, and when it changes."
      actions={<TestButton label="Test again" />}
    >
      <div className="grid grid-cols-2 gap-px bg-line md:grid-cols-4">
        <Figure
          label="Tools tested"
          value={`${tested} of ${tools.length}`}
          note={`${probed} fully probed`}
          className={tested < tools.length && 'text-warning'}
          onClick={goTo('depth')}
        />
        <Figure
          label="Calls"
          value={calls}
          note={`${calls - probes} valid, ${countOf(probes, 'probe')}`}
          onClick={() => show({})}
        />
        <Figure
          label="Decoy touches"
          value={decoySteps}
          note="Steps that reached planted data"
          className={decoySteps > 0 && 'text-danger'}
          onClick={() => show({ kind: 'decoy' })}
        />
        <Figure
          label="Undeclared"
          value={hosts + programs}
          note={`${countOf(hosts, 'destination')}, ${countOf(programs, 'program')}`}
          className={hosts + programs > 0 && 'text-warning'}
          onClick={goTo('destinations')}
        />
      </div>
    </Card>
  );
}
