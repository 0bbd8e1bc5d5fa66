import { hashPayload } from '@/lib/calls/hash-payload';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { db, transaction, type HeldCall, type Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { canonicalJson } from '@/lib/platform/hash';
import type { Call } from '../call';
import type { Denial } from '../controls';
import { subjectOf } from '../limits/charges';
import { announceHeldCall } from './announce';
import { contentOf } from './content';
import { sealContent } from './payload';
import type { HeldFacts } from './schemas';

const MAX_WAITING = 20;
const MAX_PAYLOAD_KB = 256;

export type Hold = HeldFacts['holds'][number];
type Binding = Pick<HeldCall, 'subject' | 'serverId' | 'approvalId' | 'tool' | 'payloadHash'>;

/** All that must be the same for a later call to count as this one. */
function bindingOf({ caller, route, tool, params }: Call): Binding {
  return {
    subject: subjectOf(caller),
    serverId: route.server.id,
    approvalId: route.approval.id,
    tool: storable(tool?.name ?? ''),
    payloadHash: hashPayload(params),
  };
}

/** The id of the held call whose approval this call has used up, or null. Of calls that race, one gets it. */
export async function spendApproval(call: Call): Promise<string | null> {
  const where = { ...bindingOf(call), status: 'approved', expiresAt: { gt: now() } };
  const [spent] = await db().heldCall.updateManyAndReturn({ where, data: { status: 'used' }, select: { id: true } });
  return spent?.id ?? null;
}

/** For a call that did not go ahead after all. */
export async function releaseApproval(id: string): Promise<void> {
  await db().heldCall.updateMany({ where: { id, status: 'used' }, data: { status: 'approved' } });
}

async function store(tx: Tx, call: Call, binding: Binding, holds: Hold[], payload: string): Promise<HeldCall> {
  const { caller, route, traceId } = call;
  const facts: HeldFacts = {
    identity: { kind: caller.kind, name: caller.name, email: caller.actor, tenant: caller.tenant },
    ...{ stage: route.stage, policyVersion: route.policyVersion, traceId, holds, off: route.rules.off },
  };
  const workload = caller.kind === 'workload' && (await tx.workload.findUnique({ where: { id: caller.id } }));
  const held = await tx.heldCall.create({
    data: {
      ...binding,
      personId: workload ? workload.ownerId : caller.id,
      synthetic: caller.synthetic,
      facts: JSON.stringify(facts),
      createdAt: now(),
      expiresAt: after(now(), route.rules.holdMinutes * MINUTE),
    },
  });
  await tx.heldPayload.create({
    data: { heldCallId: held.id, ciphertext: sealContent(held.id, contentOf(call, payload)) },
  });
  await announceHeldCall(tx, held, route.server);
  return held;
}

/** Asking again for the same call finds the same held call. */
export async function holdCall(call: Call, holds: [Hold, ...Hold[]]): Promise<Denial> {
  const [{ control }] = holds;
  const say = (next: string): Denial => ({ control, message: [...holds.map(({ reason }) => reason), next].join(' ') });
  const payload = canonicalJson(call.params);
  if (Buffer.byteLength(payload) > MAX_PAYLOAD_KB * 1024) {
    return say(`It needs a person’s approval, and is too large to review. Keep it under ${MAX_PAYLOAD_KB} KB.`);
  }
  const binding = bindingOf(call);
  return transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`gatehouse:held:${binding.subject}`}))`;
    const current = { subject: binding.subject, expiresAt: { gt: now() } };
    const same = await tx.heldCall.findFirst({ where: { ...binding, ...current, status: { not: 'used' } } });
    if (same?.status === 'declined') return say('A person has declined this call.');
    if (!same && (await tx.heldCall.count({ where: { ...current, status: 'waiting' } })) >= MAX_WAITING) {
      return say(`${MAX_WAITING} of your calls already wait for a person. Have those decided first.`);
    }
    const { id } = same ?? (await store(tx, call, binding, holds, payload));
    return {
      ...say('It waits for a person’s approval. Once approved, send exactly the same call again.'),
      heldCallId: id,
    };
  });
}
