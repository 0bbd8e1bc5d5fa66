import { authorize } from '@/lib/access/authorize';
import { can, type Actor } from '@/lib/access/permissions';
import { keptState, type DecisionState } from '@/lib/approvals/decision-state';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { isDemo } from '@/lib/demo/marker';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { listPolicies } from '@/lib/policy/current-policy';
import { nameOf } from '@/lib/trail/work';
import type { Caveat, Contents, PackDecision } from './contents';
import { findDecision } from './find-decision';
import { gatherEvidence } from './gather-evidence';
import { gatherTrail } from './gather-trail';
import { reconstruct } from './reconstruct';

function withheld(part: Caveat['part'], what: string, why: string): Caveat {
  return { part, kind: 'withheld', text: `${what} left out, because of who exported this. ${why}` };
}

/** A lockfile is a file of the server's, and so is read like evidence. */
function snapshotFor(snapshot: Snapshot, readsEvidence: boolean): Contents['snapshot'] {
  if (readsEvidence || !snapshot.artifact?.lockfile) return { ...snapshot, withheldParts: [] };
  return { ...snapshot, artifact: { ...snapshot.artifact, lockfile: null }, withheldParts: ['artifact'] };
}

function gapsIn(decision: PackDecision, { audit }: DecisionState): Caveat[] {
  const { kind, decidedBy, note, snapshotDigest } = decision;
  const auditedOther = Boolean(snapshotDigest && audit?.snapshotDigest && audit.snapshotDigest !== snapshotDigest);
  const gaps: (Caveat | false)[] = [
    decidedBy.length === 0 && withheld('decision', 'Who rejected it, and why, is', 'Only the trail tells that.'),
    decidedBy.length > 0 &&
      note === null && { part: 'decision', kind: 'erased', text: 'The reason has been erased from the trail.' },
    kind === 'rollback' && {
      part: 'table',
      kind: 'not-recorded',
      text: 'A roll-back computes no table. This one is from the approval that it restored.',
    },
    !snapshotDigest && {
      part: 'snapshot',
      kind: 'not-recorded',
      text: 'No snapshot from before the decision is on record.',
    },
    auditedOther && {
      part: 'results',
      kind: 'not-recorded',
      text: 'The last audit before the decision saw another snapshot than the approved one, and the results are of that.',
    },
  ];
  return gaps.filter((gap) => !!gap);
}

/** A decision as it stood, holding nothing that the actor could not read elsewhere. */
export async function gather(actor: Actor, id: string): Promise<Contents> {
  authorize(actor, 'fleet:read');
  const found = await findDecision(actor, id);
  const { decision, subject, snapshotId } = found;
  const kept = await keptState(db(), id);
  const { state, caveats } = kept ? { state: kept, caveats: [] } : await reconstruct(subject);

  const server = await db().server.findUniqueOrThrow({ where: { id: subject.serverId }, select: { ownerId: true } });
  const [noEvidence, noTrail] = [!can(actor, 'evidence:read', server), !can(actor, 'trail:read')];
  const snapshot = snapshotId ? snapshotFor(await readSnapshot(db(), snapshotId), !noEvidence) : null;
  const hidden = snapshot?.withheldParts.length ? 'The evidence and the lockfile are' : 'The evidence is';
  const evidence = noEvidence
    ? {
        evidence: null,
        caveats: [
          withheld(
            'evidence',
            hidden,
            'It is for reviewers and the server’s owner; a token needs the "evidence" scope.',
          ),
        ],
      }
    : await gatherEvidence(state);
  const trail = noTrail
    ? { trail: null, caveats: [withheld('trail', 'The trail is', 'It is for reviewers and admins.')] }
    : await gatherTrail(found);

  return {
    ...state,
    ...{ decision, snapshot, evidence: evidence.evidence, trail: trail.trail },
    sampleData: await isDemo(),
    exported: { at: now().toISOString(), by: nameOf(actor) },
    policy: (await listPolicies()).find(({ version }) => version === state.table?.policyVersion) ?? null,
    caveats: [...caveats, ...gapsIn(decision, state), ...evidence.caveats, ...trail.caveats],
  };
}
