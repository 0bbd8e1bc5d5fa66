import Link from 'next/link';
import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { countOf } from '@/components/ui/format';
import { KIND_LABELS } from '@/lib/inventory/kinds';
import type { ImportPlan } from '@/lib/inventory/schemas';

export type Planned = ImportPlan['servers'][number];

function Names({ label, names }: { label: string; names: string[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <p className="text-xs text-muted">
      {label}: <ServerText mono text={names.join(', ')} limit={300} className="inline" />
    </p>
  );
}

export function PlannedServer({ server }: { server: Planned }): ReactNode {
  const { name, kind, target, args, envNames, headerNames, tools, warnings, existing, refusal, row, owner } = server;
  return (
    <div className="min-w-0 flex-1 space-y-1 text-[13px]">
      <div className="flex flex-wrap items-center gap-2">
        <ServerText text={name} className="font-medium" />
        <Badge>{KIND_LABELS[kind]}</Badge>
        {tools !== null && <Badge>{countOf(tools, 'tool')}</Badge>}
        {row && <span className="text-xs text-muted">Row {row}</span>}
      </div>
      <ServerText mono text={[target, ...args].join(' ')} limit={300} className="block text-muted" />
      {owner && (
        <p className="text-xs text-muted">
          Owner: <bdi>{owner.name}</bdi>
        </p>
      )}
      <Names label="Variables" names={envNames} />
      <Names label="Headers" names={headerNames} />
      {warnings.map((warning, index) => (
        <ServerText key={index} text={warning} className="block text-warning" />
      ))}
      {existing && (
        <p className="text-info">
          Already in the inventory as{' '}
          <Link href={`/servers/${existing.id}`} prefetch={false} className="link">
            <bdi>{existing.name}</bdi>
          </Link>
          .
        </p>
      )}
      {refusal && (
        <Callout tone="danger" title="Cannot be added">
          <ServerText text={refusal} />
        </Callout>
      )}
    </div>
  );
}

export function Notes({ notes = [] }: Pick<ImportPlan, 'notes'>): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Callout tone="neutral" title="Left out of the import">
      <ul className="space-y-1">
        {notes.map((note) => (
          <li key={note}>
            <ServerText text={note} />
          </li>
        ))}
      </ul>
    </Callout>
  );
}

export function Problems({ problems, verb = 'read' }: Pick<ImportPlan, 'problems'> & { verb?: string }): ReactNode {
  if (problems.length === 0) return null;
  return (
    <Callout tone="warning" title={`${countOf(problems.length, 'entry', 'entries')} could not be ${verb}`}>
      <ul tabIndex={0} aria-label="Problems" className="max-h-60 space-y-1 overflow-y-auto">
        {problems.map(({ entry, message }, index) => (
          <li key={index}>
            <ServerText text={entry} limit={100} className="font-medium" />:{' '}
            <ServerText text={message} className="inline" />
          </li>
        ))}
      </ul>
    </Callout>
  );
}
