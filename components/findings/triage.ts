import { api } from '@/components/api/client';
import { textOf } from '@/components/forms/form-text';
import { can, refusal, type Actor, type Permission } from '@/lib/access/permissions';
import { statusAfter } from '@/lib/findings/lifecycle';
import type { FindingSummary } from '@/lib/findings/schemas';
import { exceptionTermsFrom } from './exception-fields';

/** In the order of their buttons. */
const TRIAGE_MOVES = ['dismiss', 'accept', 'acknowledge'] as const;
export type TriageMove = (typeof TRIAGE_MOVES)[number];

interface Triage {
  label: string;
  hotkey: string;
  /** Completes "3 findings …". */
  done: string;
  permission: Permission;
  /** Quotes the evidence as it was when the finding was read. */
  send: (finding: FindingSummary, form: FormData) => Promise<unknown>;
}

export const TRIAGE: Record<TriageMove, Triage> = {
  dismiss: {
    label: 'Mark false positive',
    hotkey: 'F',
    done: 'marked false positive',
    permission: 'findings:triage',
    send: ({ id, evidenceDigest }, form) =>
      api('POST /findings/{id}/false-positives', { id, body: { reason: textOf(form, 'reason'), evidenceDigest } }),
  },
  accept: {
    label: 'Accept risk',
    hotkey: 'R',
    done: 'accepted',
    permission: 'findings:triage',
    send: ({ id, evidenceDigest }, form) =>
      api('POST /findings/{id}/exceptions', { id, body: { ...exceptionTermsFrom(form), evidenceDigest } }),
  },
  acknowledge: {
    label: 'Acknowledge',
    hotkey: 'A',
    done: 'acknowledged',
    permission: 'findings:answer',
    send: ({ id }) => api('POST /findings/{id}/acknowledgements', { id, body: {} }),
  },
};

export function movesFor(actor: Actor): TriageMove[] {
  return TRIAGE_MOVES.filter((move) => move === 'acknowledge' || can(actor, TRIAGE[move].permission));
}

/** Why this is bound to be refused, or null. The server has the last word. */
export function triageRefusal(actor: Actor, move: TriageMove, finding: FindingSummary): string | null {
  const { status, severity, server } = finding;
  if (!statusAfter(status, move)) return `It is already ${status.replace('false-positive', 'a false positive')}.`;
  if (move === 'accept' && severity === 'critical') {
    return 'A critical finding cannot be accepted. Have it repaired, or suspend the server.';
  }
  return refusal(actor, TRIAGE[move].permission, server);
}

/** A list shows no evidence, and this mark alone would clear the way for a poisoned server. */
export function listRefusal(actor: Actor, move: TriageMove, finding: FindingSummary): string | null {
  const unread = move === 'dismiss' && finding.severity === 'critical';
  return (
    triageRefusal(actor, move, finding) ??
    (unread ? 'Open a critical finding and read its evidence before marking it a false positive.' : null)
  );
}

/** Where to go on from those that were just dealt with: the next that was not, or else the last before them. */
export function nextAfter(ids: readonly string[], done: readonly string[]): string | undefined {
  const finished = new Set(done);
  const first = ids.findIndex((id) => finished.has(id));
  const isLeft = (id: string): boolean => !finished.has(id);
  return ids.slice(first + 1).find(isLeft) ?? ids.findLast(isLeft);
}
