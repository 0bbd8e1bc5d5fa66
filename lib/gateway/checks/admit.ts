import { CAPABILITY_LABELS } from '@/lib/audit/model/capability';
import { memberOf } from '@/lib/audit/snapshot/json';
import { now } from '@/lib/platform/clock';
import type { Call } from '../call';
import type { Denial } from '../controls';
import { holdCall, releaseApproval, spendApproval, type Hold } from '../held/hold-call';
import { chargesOfCall, limitDenial, subjectOf } from '../limits/charges';
import { ledger, type Verdict } from '../limits/ledger';
import { readWindowOf, rememberNoted, unnotedReads } from '../limits/reads';
import { isOn, rulesOfTool } from '../rules/schemas';

export interface Decision {
  /** Null lets the call through. With a `heldCallId`, it waits at the portal's /held-calls/{id}. */
  denial: Denial | null;
  /** The held call that it waits as, or whose approval it used. */
  heldCallId: string | null;
}

const refused = (denial: Denial | null): Decision => ({ denial, heldCallId: denial?.heldCallId ?? null });

function needsPerson({ tool, route: { rules } }: Call): Hold | null {
  if (!tool || !isOn(rules, 'human-approval')) return null;
  const chosen = rulesOfTool(rules, tool.name)?.hold;
  const annotations = tool.definition.annotations;
  const destroys = memberOf(annotations, 'destructiveHint') === true && memberOf(annotations, 'readOnlyHint') !== true;
  if (!(chosen ?? (destroys || tool.capabilities.includes('irreversible')))) return null;
  const reason = chosen ? 'The server’s rules hold every call of this tool.' : 'This tool acts irreversibly.';
  return { control: 'human-approval', reason };
}

function afterReading({ serverId, what }: NonNullable<Verdict['read']>): Hold {
  const did = CAPABILITY_LABELS[what].toLowerCase();
  const reason = `This tool sends outward, and the caller has just used another server that ${did}.`;
  return { control: 'read-then-send', reason, readOn: serverId };
}

async function chargeCall(call: Call, unlessReadWithin?: number): Promise<Verdict> {
  const [reads, at] = [unnotedReads(call), now()];
  const place = { subject: subjectOf(call.caller), serverId: call.route.server.id };
  const verdict = await ledger.settle({ ...place, charges: chargesOfCall(call), reads, unlessReadWithin });
  if (reads.length > 0 && !verdict.over && !verdict.read) rememberNoted(call, reads, at);
  return verdict;
}

/** A call is charged only when it goes ahead, and one that a limit refuses keeps its approval. */
async function passHolds(call: Call, holds: [Hold, ...Hold[]]): Promise<Decision> {
  const heldCallId = await spendApproval(call);
  if (!heldCallId) return refused(await holdCall(call, holds));
  const { over } = await chargeCall(call);
  if (!over) return { denial: null, heldCallId };
  await releaseApproval(heldCallId);
  return refused(limitDenial(over));
}

/** Limits and holds. Rejects if the database cannot be reached, and the call must then be denied. */
export async function admit(call: Call): Promise<Decision> {
  const { caller, route } = call;
  const [person, unlessReadWithin] = [needsPerson(call), readWindowOf(call)];
  const onlyLook = { subject: subjectOf(caller), serverId: route.server.id, charges: [], reads: [], unlessReadWithin };
  const { read, over } = await (person ? ledger.settle(onlyLook) : chargeCall(call, unlessReadWithin));
  if (over) return refused(limitDenial(over));
  if (!read) return person ? passHolds(call, [person]) : refused(null);
  const sending = afterReading(read);
  if (route.rules.readThenSend.action === 'hold') return passHolds(call, person ? [person, sending] : [sending]);
  const wait = `It is refused until ${route.rules.readThenSend.windowMinutes} minutes after the last such call.`;
  return refused({ control: sending.control, message: `${sending.reason} ${wait}` });
}
