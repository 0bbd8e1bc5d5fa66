import type { Access } from '@/lib/audit/model/access';
import { isBreach, type Matrix, type MatrixCell } from '@/lib/audit/model/matrix';
import { isObserved, reasonOf } from '@/lib/audit/model/unobserved';

export interface MatrixTally {
  identities: number;
  /** Requests that were answered as expected. */
  asExpected: number;
  /** Of those, refusals of a valid token, for its role, tenant or person. */
  keptApart: number;
  breaches: number;
  inconclusive: number;
  untested: number;
  /** Why the first case that could not be tried with valid tokens was not. */
  untestedCase: string | null;
}

/** What decisions need of a revision's last probes. */
export interface AccessSummary {
  digest: string;
  snapshotDigest: string | null;
  /** It lists for anyone, and shows no sign of telling callers apart. */
  isOpen: boolean;
  matrix: MatrixTally | { reason: string };
  /** The last matrix that was kept as evidence. */
  kept: { digest: string; id: string; keptAt: string } | null;
}

function tallyOf({ identities, cells }: Matrix): MatrixTally {
  const count = (test: (cell: MatrixCell) => boolean): number => cells.filter(test).length;
  const isValid = ({ token }: MatrixCell): boolean => token === 'valid' || token === 'cross-tenant';
  return {
    identities: identities.length,
    asExpected: count(({ expected, actual }) => expected === actual),
    keptApart: count((cell) => isValid(cell) && cell.expected === 'refused' && cell.actual === 'refused'),
    // A server need not have heard yet that a self-contained token was revoked.
    breaches: count((cell) => isBreach(cell) && !cell.selfContained),
    inconclusive: count(
      ({ expected, actual }) => actual === 'inconclusive' || (expected === 'allowed' && actual === 'refused'),
    ),
    untested: count(({ actual }) => actual === 'not-tested'),
    untestedCase: cells.find((cell) => isValid(cell) && cell.actual === 'not-tested')?.detail ?? null,
  };
}

export function summarise({ boundary, matrix }: Access): Pick<AccessSummary, 'isOpen' | 'matrix'> {
  const anonymous = isObserved(boundary) ? boundary.anonymous : undefined;
  return {
    isOpen: isObserved(anonymous) && anonymous.accepted && !anonymous.protection && !anonymous.guard,
    matrix: isObserved(matrix) ? tallyOf(matrix) : { reason: matrix ? reasonOf(matrix) : '' },
  };
}

export function accessSummaryOf({ accessSummary }: { accessSummary: string | null }): AccessSummary | null {
  return accessSummary ? JSON.parse(accessSummary) : null;
}

/** Null unless the probes were of the revision's present snapshot. */
export function currentAccessOf(revision: {
  accessSummary: string | null;
  snapshot: { digest: string } | null;
}): AccessSummary | null {
  const summary = accessSummaryOf(revision);
  return summary?.snapshotDigest === revision.snapshot?.digest ? summary : null;
}
