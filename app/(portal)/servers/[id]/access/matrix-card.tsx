'use client';

import { Check, CircleDashed, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { urlOf } from '@/components/api/client';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import { explanationOf, rowsOf, type Matrix, type MatrixCell } from '@/lib/audit/model/matrix';
import { isObserved, reasonOf } from '@/lib/audit/model/unobserved';
import type { AccessView } from '@/lib/connections/schemas';
import { TOKEN_LABELS } from './labels';

const TITLE = 'Authorization matrix';
const ACTUALS = { allowed: 'Allowed', refused: 'Refused', inconclusive: 'Inconclusive', 'not-tested': 'Not tested' };
const LOOKS = {
  right: { icon: Check, cell: '', text: 'text-success', tone: 'success', label: 'as expected' },
  wrong: { icon: X, cell: 'bg-danger-soft', text: 'text-danger', tone: 'danger', label: 'not as expected' },
  inconclusive: {
    icon: CircleDashed,
    cell: 'bg-warning-soft',
    text: 'text-warning',
    tone: 'warning',
    label: 'inconclusive',
  },
  'not-tested': { icon: CircleDashed, cell: '', text: 'text-muted', tone: 'neutral', label: 'not tested' },
} as const;

function lookOf({ expected, actual }: MatrixCell) {
  if (actual === 'inconclusive' || actual === 'not-tested') return LOOKS[actual];
  return actual === expected ? LOOKS.right : LOOKS.wrong;
}

function Cell({ cell }: { cell: MatrixCell | undefined }): ReactNode {
  if (!cell) return <td className="border-l px-3 py-2 text-muted">—</td>;
  const { icon: Icon, ...look } = lookOf(cell);
  return (
    <td title={explanationOf(cell)} className={cn('border-l px-3 py-2 whitespace-nowrap', look.cell)}>
      <span className={cn('font-medium', look.text)}>
        <Icon aria-hidden className="mr-1 inline size-3.5 align-[-2px]" />
        {ACTUALS[cell.actual]}
      </span>{' '}
      <span className="ml-1 text-xs text-muted">expected {cell.expected}</span>
    </td>
  );
}

function Grid({ matrix }: { matrix: Matrix }): ReactNode {
  // A row with nothing tested is left to the notes.
  const rows = rowsOf(matrix).filter(({ cells }) => cells.some((cell) => cell && cell.actual !== 'not-tested'));
  const heading = 'px-3 py-2 font-medium';
  return (
    <div role="region" aria-label="Grid" tabIndex={0} className="overflow-x-auto -outline-offset-2">
      <table aria-label={TITLE} className="w-full text-left text-[13px]">
        <thead className="bg-canvas text-xs text-muted">
          <tr>
            <th className={cn(heading, 'pl-4')}>Identity</th>
            <th className={heading}>Token</th>
            {matrix.targets.map(({ id, label }) => (
              <th key={id} className={cn(heading, 'max-w-64 border-l')}>
                <ServerText text={label} limit={100} />
              </th>
            ))}
          </tr>
        </thead>
        {matrix.identities.map(({ name, role, tenant }) => (
          <tbody key={name} className="border-t">
            {rows
              .filter(({ identity }) => identity === name)
              .map(({ token, cells }, index, own) => (
                <tr key={token}>
                  {index === 0 && (
                    <th scope="rowgroup" rowSpan={own.length} className={cn(heading, 'min-w-36 pl-4 align-top')}>
                      <ServerText truncate text={name} />
                      <ServerText truncate text={`${role} at ${tenant}`} className="text-xs font-normal text-muted" />
                    </th>
                  )}
                  <th scope="row" className="px-3 py-2 font-normal whitespace-nowrap">
                    {TOKEN_LABELS[token]}
                  </th>
                  {cells.map((cell, column) => (
                    <Cell key={column} cell={cell} />
                  ))}
                </tr>
              ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}

function notesOn({ cells, refreshReuse }: Matrix): string[] {
  const open = cells.filter(({ actual }) => actual === 'not-tested' || actual === 'inconclusive');
  const notes = [...new Set(open.map(explanationOf))].map((reason) => {
    const alike = open.filter((cell) => explanationOf(cell) === reason);
    const distinct = (of: (cell: MatrixCell) => string): string => [...new Set(alike.map(of))].join(', ');
    return `${distinct(({ token }) => TOKEN_LABELS[token])} (${distinct(({ identity }) => identity)}): ${reason}`;
  });
  const outcome = refreshReuse.actual === 'not-tested' ? '' : `${ACTUALS[refreshReuse.actual]}. `;
  return [...notes, `Reused refresh token: ${outcome}${explanationOf(refreshReuse)}`];
}

export function MatrixCard({ access: { observed, matrixEvidence } }: { access: AccessView }): ReactNode {
  const matrix = observed?.matrix;
  if (!isObserved(matrix)) {
    const description = 'Each audit tries every test identity on every case, with valid tokens and with bad ones.';
    return (
      <Card title={TITLE} description={description}>
        <ServerText text={matrix ? reasonOf(matrix) : 'No audit has run it yet.'} className="text-[13px] text-muted" />
      </Card>
    );
  }
  const tally = Object.values(LOOKS).flatMap((look) => {
    const count = matrix.cells.filter((cell) => lookOf(cell) === look).length;
    return count > 0 ? <Badge key={look.label} tone={look.tone}>{`${count} ${look.label}`}</Badge> : [];
  });
  const download = matrixEvidence && (
    <Button asChild size="sm">
      <a href={urlOf('GET /evidence/{id}/content', { id: matrixEvidence.id })}>Download</a>
    </Button>
  );
  return (
    <Card
      flush
      title={TITLE}
      description={
        matrixEvidence && (
          <>
            Kept as evidence <Time value={matrixEvidence.keptAt} />.
          </>
        )
      }
      actions={
        <>
          {tally}
          {download}
        </>
      }
    >
      <Grid matrix={matrix} />
      <ul aria-label="Notes on the matrix" className="space-y-1 border-t px-4 py-3 text-xs text-muted">
        {notesOn(matrix).map((note) => (
          <li key={note}>
            <ServerText text={note} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
