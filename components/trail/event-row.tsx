'use client';

import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { JsonBlock } from '@/components/text/json-block';
import { ServerText } from '@/components/text/server-text';
import { CopyButton } from '@/components/ui/copy-button';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import { Time } from '@/components/ui/time';
import type { FieldChange } from '@/lib/trail/events';
import type { TrailEventView } from '@/lib/trail/schemas';
import { eventPredicate } from './event-sentence';
import { FieldChanges } from './field-changes';
import { fieldLabel } from './field-text';

function Id({ label, value, href }: { label: string; value: string; href?: string }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1 font-mono text-xs">
      {href ? (
        <Link href={href} prefetch={false} className="link">
          {value}
        </Link>
      ) : (
        value
      )}
      <CopyButton value={value} label={`Copy the ${label.toLowerCase()}`} />
    </span>
  );
}

function Details({ event }: { event: TrailEventView }): ReactNode {
  const payload = event.payload ?? {};
  const changes = Array.isArray(payload.changes) ? (payload.changes as FieldChange[]) : [];
  const said = payload.reason || payload.note || payload.problem;
  const ids = Object.entries({
    eventId: event.id,
    personId: event.actorId,
    serverId: event.server?.id,
    ...payload,
  }).flatMap(([key, value]) => {
    if (!key.endsWith('Id') || typeof value !== 'string') return [];
    const label = `${fieldLabel(key.slice(0, -2))} id`;
    const page = { serverId: 'servers', findingId: 'findings' }[key];
    return { label, value: <Id label={label} value={value} href={page && `/${page}/${value}`} /> };
  });
  return (
    <div className="space-y-4 border-t bg-canvas p-4">
      {typeof said === 'string' && (
        <blockquote className="border-l-2 border-line-strong pl-3">
          <ServerText text={said} />
        </blockquote>
      )}
      {changes.length > 0 && (
        <FieldChanges changes={changes.map((change) => ({ ...change, field: fieldLabel(change.field) }))} />
      )}
      <DescriptionList
        items={[
          { label: 'Type', value: <code className="font-mono text-xs">{event.type}</code> },
          ...ids,
          { label: 'Hash', value: <Digest value={event.hash} /> },
        ]}
      />
      {event.payload ? (
        <details>
          <summary className="mb-2 w-fit text-muted">Payload</summary>
          <JsonBlock value={event.payload} />
        </details>
      ) : (
        <p className="text-muted">The payload has been erased. Its hash stays in the chain.</p>
      )}
    </div>
  );
}

export function EventRow({ event, showServer }: { event: TrailEventView; showServer: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <li className="text-[13px]">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-start gap-2.5 px-4 py-2.5 text-left -outline-offset-2 hover:bg-subtle/70"
      >
        <ChevronRight aria-hidden className={`mt-0.5 size-4 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-4 gap-y-0.5">
          <span className="min-w-0 grow basis-full md:basis-0">
            <ServerText text={event.actorName} truncate className="inline font-medium" />{' '}
            <ServerText text={eventPredicate(event)} truncate limit={240} className="inline" />
          </span>
          {showServer && event.server && (
            <ServerText text={event.server.name} truncate className="max-w-48 rounded bg-subtle px-1.5 text-xs/5" />
          )}
          <Time value={event.at} format="local" className="text-xs text-muted" />
        </span>
      </button>
      {open && <Details event={event} />}
    </li>
  );
}
