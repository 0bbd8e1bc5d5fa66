'use client';

import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { CopyButton } from '@/components/ui/copy-button';
import { countOf } from '@/components/ui/format';
import { PROBE_KINDS, type Call, type Carried } from '@/lib/audit/model/behaviour';
import type { StepView } from '@/lib/behaviour/schemas';
import { isOffLimits, kindsOf, touchesDecoy } from '@/lib/behaviour/step-kinds';
import { carriedInWords, EventLine } from './event-line';
import { FindingLinks } from './finding-links';

const OUTCOMES: Record<Call['outcome'], { label: string; tone: Tone }> = {
  answered: { label: 'Answered', tone: 'neutral' },
  failed: { label: 'Error', tone: 'neutral' },
  refused: { label: 'Refused', tone: 'neutral' },
  timeout: { label: 'Timed out', tone: 'warning' },
  crashed: { label: 'Crashed', tone: 'danger' },
};
const FIRST_EVENTS = 4;

function purposeOf({ probe, internet }: Call): string {
  const place = probe?.parameter.slice(1).replaceAll('/', '.');
  const what = probe ? `with ${PROBE_KINDS[probe.kind]}${place && ` in ${place}`} (${probe.variant})` : 'valid call';
  return internet === 'failing' ? `${what}, network failing` : what;
}

function Block({ title, text }: { title: string; text: string }): ReactNode {
  if (text === '') return null;
  return (
    <figure className="min-w-0 overflow-hidden rounded-md border text-xs/5">
      <figcaption className="flex items-center justify-between border-b bg-canvas pr-1 pl-3 text-muted">
        {title}
        <CopyButton value={text} label={`Copy ${title.toLowerCase()}`} />
      </figcaption>
      <ServerText text={text} className="block px-3 py-2 font-mono" />
    </figure>
  );
}

function Held({ where, carried }: { where: string; carried: Carried }): ReactNode {
  const held = carriedInWords(carried);
  const tone = carried.decoys.some(isOffLimits) ? 'font-medium text-danger' : 'text-muted';
  return held && <ServerText text={`The ${where} held ${held}.`} className={cn('block text-xs/5', tone)} />;
}

export function StepRow({ step, defaultOpen }: { step: StepView; defaultOpen: boolean }): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  const { id, phase, label, call, events, omittedEvents, log, logged, findings } = step;
  const touches = events.filter((event) => touchesDecoy(event, step));
  const telling = new Set([...new Set([...touches, ...events])].slice(0, FIRST_EVENTS));
  const shown = open ? events : events.filter((event) => telling.has(event));
  return (
    <li
      className={cn('px-4 py-2 text-[13px]', kindsOf(step).has('decoy') && 'shadow-[inset_3px_0_var(--color-danger)]')}
    >
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-start gap-2 rounded text-left"
      >
        <ChevronRight aria-hidden className={cn('mt-0.5 size-4 shrink-0 text-muted', open && 'rotate-90')} />
        <span className="w-8 shrink-0 text-xs/5 text-muted tabular-nums max-sm:hidden">{id}</span>
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
          {call ? (
            <ServerText mono truncate text={call.tool} className="font-medium" />
          ) : (
            <span className="font-medium">{phase === 'install' ? 'Install' : 'Start-up'}</span>
          )}
          <ServerText text={(call ? purposeOf(call) : label).slice(0, 300)} className="text-muted" />
          {call && !open && call.arguments !== '{}' && (
            <ServerText
              mono
              truncate
              text={call.arguments}
              limit={200}
              className="min-w-0 flex-1 basis-40 text-xs text-muted"
            />
          )}
          {call?.unlisted && <Badge tone="warning">Unlisted</Badge>}
        </span>
        {call && <Badge tone={OUTCOMES[call.outcome].tone}>{OUTCOMES[call.outcome].label}</Badge>}
      </button>
      <div className="mt-1 space-y-1.5 pl-6 empty:hidden sm:pl-16">
        {shown.length > 0 && (
          <ul aria-label="Events">
            {shown.map((event, index) => (
              <EventLine key={index} event={event} full={open} touch={touches.includes(event)} />
            ))}
          </ul>
        )}
        {shown.length < events.length && (
          <button type="button" className="link block text-xs" onClick={() => setOpen(true)}>
            {countOf(events.length - shown.length, 'more event')}
          </button>
        )}
        {open && omittedEvents > 0 && (
          <p className="text-xs text-muted">{countOf(omittedEvents, 'more event')} went unrecorded.</p>
        )}
        {call && <Held where="result" carried={call.returned} />}
        <Held where="log" carried={logged} />
        <FindingLinks findings={findings} />
        {open && (call || log) && (
          <div className="grid gap-2 py-1 lg:auto-cols-fr lg:grid-flow-col">
            {call && <Block title="Arguments" text={call.arguments} />}
            {call && <Block title="Result" text={call.result} />}
            <Block title="Log" text={log} />
          </div>
        )}
        {open && !call && !log && events.length === 0 && <p className="text-xs text-muted">Nothing was seen.</p>}
      </div>
    </li>
  );
}
