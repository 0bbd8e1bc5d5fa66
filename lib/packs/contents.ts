import type { DecisionState } from '@/lib/approvals/decision-state';
import type { ApprovalKind, RejectionView, Terms } from '@/lib/approvals/schemas';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { EvidenceView } from '@/lib/evidence/schemas';
import type { PolicyVersion } from '@/lib/policy/schemas';

export interface PackDecision {
  id: string;
  outcome: 'approved' | 'rejected';
  /** For a rejection, what was rejected. */
  kind: ApprovalKind | RejectionView['scope'];
  stage: string | null;
  decidedAt: string;
  decidedBy: { id: string | null; name: string }[];
  note: string | null;
  request: { id: string; by: string; at: string; note: string } | null;
  snapshotDigest: string | null;
  terms: (Terms & { expiresAt: string; provisional: boolean; teamOfOne: boolean }) | null;
}

/** Says where a part is not simply as it stood at the decision. */
export interface Caveat {
  part: 'decision' | 'server' | 'table' | 'snapshot' | 'results' | 'evidence' | 'trail';
  kind: 'export-time' | 'reconstructed' | 'not-recorded' | 'erased' | 'withheld' | 'shortened';
  text: string;
}

export interface PackEvidence extends Omit<EvidenceView, 'addedById'> {
  /** Whether the table rests on it. */
  cited: boolean;
  /** Where the archive holds its content; null when it does not. */
  path: string | null;
}

export interface PackEvent {
  seq: number;
  at: string;
  type: string;
  serverId: string | null;
  actorId: string | null;
  actorName: string;
  payload: Record<string, unknown> | null;
  payloadHash: string;
  /** Of the installation's event before it, which may be about anything. */
  previousHash: string;
  hash: string;
}

/** All that one person may have of one decision. A part that is null is explained by a caveat. */
export interface Contents extends Omit<DecisionState, 'evidence'> {
  decision: PackDecision;
  /** Exported from the demo. */
  sampleData: boolean;
  exported: { at: string; by: string };
  caveats: Caveat[];
  policy: PolicyVersion | null;
  /** Its `withheldParts` cannot be hashed again from what is here. */
  snapshot: (Snapshot & { withheldParts: string[] }) | null;
  evidence: PackEvidence[] | null;
  trail: PackEvent[] | null;
}
