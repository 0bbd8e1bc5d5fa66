import { explanationOf, type MatrixCell, rowsOf } from '@/lib/audit/model/matrix';
import { isObserved } from '@/lib/audit/model/unobserved';
import type { ServerReport } from './report';

export interface GridCell {
  text: string;
  tone: 'pass' | 'fail' | 'skipped' | 'none';
}

export interface Grid {
  /** The targets, one for each column. */
  columns: string[];
  rows: { identity: string; token: string; cells: GridCell[] }[];
  /** Why cells were not tested or are inconclusive, each reason once. */
  notes: string[];
}

function gridCell(cell: MatrixCell | undefined): GridCell {
  if (!cell) return { text: '-', tone: 'none' };
  const { expected, actual } = cell;
  if (actual === expected) return { text: actual, tone: 'pass' };
  if (actual === 'allowed' || actual === 'refused')
    return { text: `${actual.toUpperCase()}, not ${expected}`, tone: 'fail' };
  return { text: actual.replace('-', ' '), tone: 'skipped' };
}

/** The access matrix for a report. Rows with nothing tested are left to the notes. */
export function gridOf({ access: { matrix } }: ServerReport): Grid | null {
  if (!isObserved(matrix)) return null;
  const open = [...matrix.cells, { ...matrix.refreshReuse, token: 'reused refresh' }].filter(
    ({ actual }) => actual === 'not-tested' || actual === 'inconclusive',
  );
  const kindsBy = new Map<string, Set<string>>();
  for (const cell of open) kindsBy.set(explanationOf(cell), new Set(kindsBy.get(explanationOf(cell))).add(cell.token));
  return {
    columns: matrix.targets.map(({ label }) => label),
    rows: rowsOf(matrix)
      .filter(({ cells }) => cells.some((cell) => cell && cell.actual !== 'not-tested'))
      .map(({ identity, token, cells }) => ({ identity, token, cells: cells.map(gridCell) })),
    notes: [...kindsBy].map(([reason, kinds]) => `${[...kinds].join(', ')} token: ${reason}`),
  };
}
