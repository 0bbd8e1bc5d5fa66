import { CircleAlert, CircleCheck } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { SIGNALS, type SignalId } from './signals';
import { TrendChart, type Trended } from './trend-chart';

interface SignalCardProps {
  signal: SignalId;
  posture: Trended;
  /** No audits are being scheduled. */
  stale: boolean;
  /** What time the value is of, where that is not now. */
  when?: string;
  /** Has a chart of its own for paper. */
  printable?: boolean;
  chosen?: boolean;
  onChoose?: () => void;
}

export function SignalCard({ signal, posture, stale, when, printable, chosen, onChoose }: SignalCardProps): ReactNode {
  const nameId = useId();
  const { name, format, bound, basis } = SIGNALS[signal];
  const { value, target, met } = posture[signal];
  return (
    <section
      aria-labelledby={nameId}
      onClick={onChoose}
      className={cn(
        'flex min-w-0 break-inside-avoid flex-col rounded-lg border bg-surface p-4 pb-2 shadow-xs print:shadow-none',
        onChoose && 'cursor-pointer transition-colors hover:border-line-strong',
        stale && 'border-danger/50 bg-danger-soft',
        chosen && 'ring-2 ring-accent',
      )}
    >
      <h2 id={nameId} className="text-[13px] font-medium">
        {/* Its click reaches the card, which makes the whole card a target for the keyboard too. */}
        {onChoose ? (
          <button type="button" aria-pressed={chosen} className="rounded text-left">
            {name}
          </button>
        ) : (
          name
        )}
        {when && <span className="block text-xs font-normal text-muted"> {when}</span>}
      </h2>
      <div className="mt-2 flex flex-wrap items-center justify-between gap-x-2">
        <p
          className={cn(
            'text-3xl font-semibold tracking-tight',
            value === null && 'text-muted',
            met === false && 'text-danger',
          )}
        >
          {value === null ? 'No data' : format(value)}
        </p>
        {met === false && (
          <Badge tone="danger">
            <CircleAlert aria-hidden />
            Off target
          </Badge>
        )}
        {met && stale && <Badge tone="danger">Out of date</Badge>}
        {met && !stale && (
          <Badge tone="success">
            <CircleCheck aria-hidden />
            On target
          </Badge>
        )}
      </div>
      <p className="mt-1 text-xs font-medium text-muted">
        Target {bound}
        {format(target)}
      </p>
      <p className="mt-0.5 mb-auto text-xs text-muted">{basis(posture)}</p>
      <TrendChart signal={signal} posture={posture} printable={printable} />
    </section>
  );
}
