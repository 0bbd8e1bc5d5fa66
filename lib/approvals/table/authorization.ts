import { atLeast } from '@/lib/audit/model/severity';
import { counted } from '@/lib/audit/text/shorten';
import type { MatrixTally } from '@/lib/connections/summary';
import { storable } from '@/lib/platform/fields';
import { evidenced, freeOf, fresh, gap, isFresh, met, ofThisSnapshot, orEvidence, type Condition } from './conditions';
import type { Facts } from './facts';

const SET_UP = 'Add test identities and cases';

/** Why the matrix does not pass. A breach that has a finding is left to that, so that an exception can cover it. */
function shortfallOf(tally: MatrixTally, hasFindings: boolean): Condition | null {
  if (tally.breaches > 0 && !hasFindings) {
    const detail = `${counted(tally.breaches, 'request')} got through that should be refused.`;
    return gap('not-met', detail, 'access', 'See the matrix');
  }
  if (tally.inconclusive > 0) {
    const detail = `${counted(tally.inconclusive, 'request')} proved nothing, because a control failed.`;
    return gap('missing', detail, 'access', 'Check the identities and cases');
  }
  if (tally.untestedCase) {
    return gap(
      'missing',
      `A case was not tested, because ${storable(tally.untestedCase)}.`,
      'access',
      'Complete the set-up',
    );
  }
  if (tally.keptApart + tally.breaches > 0) return null;
  return gap('missing', 'No case shows one identity refused what another may have.', 'access', SET_UP);
}

function matrixPasses(facts: Facts, hasFindings: boolean): Condition {
  const { access, policy } = facts;
  if (!access) return gap('missing', 'The matrix has not run on this snapshot and set-up.', 'audit', 'Audit it now');
  const { matrix, kept } = access;
  if ('reason' in matrix || !kept) {
    const reason = 'reason' in matrix ? storable(matrix.reason) : '';
    return gap('missing', `There is no matrix. ${reason}`.trim(), 'access', SET_UP);
  }
  const links = [{ type: 'evidence' as const, id: kept.id, name: 'Authorization matrix' }];
  if (!isFresh(kept.keptAt, facts)) {
    const detail = `The matrix is more than ${policy.evidenceFreshDays} days old.`;
    return { ...gap('stale', detail, 'audit', 'Audit it now'), links };
  }
  const shortfall = shortfallOf(matrix, hasFindings);
  if (shortfall) return { ...shortfall, links };
  const rest = [
    matrix.breaches > 0 ? `, ${matrix.breaches} not` : '',
    matrix.untested > 0 ? `, ${matrix.untested} not tested` : '',
  ];
  const by = matrix.identities === 1 ? '1 identity' : `${matrix.identities} identities`;
  return met(`${counted(matrix.asExpected, 'request')} by ${by} went as expected${rest.join('')}.`, links);
}

/** No evidence outweighs an open finding. */
export function authorization(facts: Facts): Condition[] {
  const findings = facts.findings.filter(({ suite, severity }) => suite === 'auth' && atLeast(severity, 'medium'));
  const clean = findings.length > 0 ? [freeOf(findings, 'authorization finding')] : [];
  const evidence = evidenced('authorization', facts, ofThisSnapshot, fresh);
  // The matrix needs an MCP address. What a local server's credential may reach is decided downstream, unobserved.
  if (facts.kind !== 'hosted') return [...clean, evidence];

  const { access, isPublic } = facts;
  if (isPublic && access?.isOpen && 'reason' in access.matrix) {
    return [...clean, met('A reviewer recorded it as public, and it answers anyone, so it has no roles to test.')];
  }
  const matrix = matrixPasses(facts, findings.length > 0);
  if (matrix.status === 'met' || matrix.status === 'not-met') return [...clean, matrix];
  return [...clean, ...orEvidence(matrix, evidence)];
}
