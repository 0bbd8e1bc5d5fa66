import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { LADDER, rung, STAGE_LABELS, type Stage } from '@/lib/inventory/stages';
import { StageBadge } from './stage-badge';

/** `from` is the stage that a suspended, rejected or retired server had reached. */
export function StageStepper({ stage, from }: { stage: Stage; from?: Stage | null }): ReactNode {
  const onLadder = rung(stage) >= 0;
  const reached = rung(onLadder ? stage : (from ?? stage));
  return (
    <div className="flex flex-wrap items-start gap-3">
      <ol aria-label="Approval stages" className="grid flex-1 basis-72 grid-cols-5 gap-1.5">
        {LADDER.map((step, index) => (
          <li key={step} aria-current={step === stage ? 'step' : undefined}>
            <div
              className={cn(
                'mb-2 h-1.5 rounded-full bg-line',
                index <= reached && (onLadder ? 'bg-accent' : 'bg-control'),
              )}
            />
            <div
              className={cn(
                'flex items-center gap-1 text-[11px] sm:text-xs',
                step === stage ? 'font-semibold' : 'text-muted',
              )}
            >
              {index < reached && <Check aria-hidden className="size-3 shrink-0 max-sm:hidden" />}
              {STAGE_LABELS[step]}
            </div>
          </li>
        ))}
      </ol>
      {!onLadder && <StageBadge stage={stage} />}
    </div>
  );
}
