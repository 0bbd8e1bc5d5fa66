'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { RowStatusBadge } from '@/components/status/row-status-badge';
import { ServerText } from '@/components/text/server-text';
import { isSatisfied, type TableRow } from '@/lib/approvals/table/schemas';
import { useServer } from './server-context';

const LINK_LABELS = { finding: 'Finding', evidence: 'Evidence', exception: 'Exception' };

function RowLinks({ links, onFinding }: Pick<TableRow, 'links'> & { onFinding?: (id: string) => void }): ReactNode {
  const { hrefOf } = useServer();
  if (links.length === 0) return null;
  return (
    <ul className="space-y-0.5 text-xs">
      {links.map(({ type, id, name }) => (
        <li key={id} className="flex gap-1.5">
          <span className="text-muted">{LINK_LABELS[type]}</span>
          <Link
            prefetch={false}
            onNavigate={(event) => {
              if (type !== 'finding' || !onFinding) return;
              event.preventDefault();
              onFinding(id);
            }}
            className="link min-w-0"
            href={
              {
                finding: `/findings/${id}`,
                evidence: hrefOf('evidence'),
                exception: `${hrefOf('findings')}#exceptions`,
              }[type]
            }
          >
            <ServerText truncate text={name} />
          </Link>
        </li>
      ))}
    </ul>
  );
}

/** Unmet rows come first. Without `stepsOf` it only shows how the rows stand. */
export function DecisionTable({
  label = 'Release decision table',
  rows,
  stepsOf,
  onFinding,
}: {
  label?: string;
  rows: readonly TableRow[];
  stepsOf?: (row: TableRow) => ReactNode;
  /** Shows a finding in place of going to its page. */
  onFinding?: (id: string) => void;
}): ReactNode {
  const ordered = rows.toSorted((a, b) => Number(isSatisfied(a.status)) - Number(isSatisfied(b.status)));
  return (
    <table aria-label={label} className="w-full table-fixed text-left text-[13px]">
      <thead className="border-b bg-canvas/60 text-xs text-muted max-sm:hidden">
        <tr>
          <th scope="col" className="h-9 w-40 pl-4 font-medium">
            Status
          </th>
          <th scope="col" className="px-4 font-medium">
            Criterion
          </th>
        </tr>
      </thead>
      <tbody className="divide-y">
        {ordered.map((row) => (
          <tr key={row.id} className="align-top max-sm:grid">
            <td className="pt-3 pl-4">
              <RowStatusBadge status={row.status} />
            </td>
            <td className="min-w-0 space-y-1 px-4 py-3">
              <p className="font-medium">{row.title}</p>
              <ServerText text={row.detail} limit={400} className="block text-muted" />
              <RowLinks links={row.links} onFinding={onFinding} />
              {stepsOf?.(row)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
