import { CAPABILITY_LABELS } from '@/lib/audit/model/capability';
import { memberOf } from '@/lib/audit/snapshot/json';
import { now } from '@/lib/platform/clock';
import type { Call } from '../call';
import type { Denial } from '../controls';
import { holdCall, releaseApproval, spendApproval, type Hold } from '../held/hold-call';
import { chargesOfCall, limitDenial, subjectOf } from '../limits/charges';
import { ledger, type Ledger, type Verdict } from '../limits/ledger';
import { readWindowOf, rememberNoted, unnotedReads } from '../limits/reads';
import { isOn, rulesOfTool } from '../rules/schemas';
import { aimsOf, destinationOf, internalDenial, listDenial } from './allow-lists';
import { schemaDenial } from './validate';
import { isDeeperThan } from './values';

const MAX_DEPTH = 64;

export interface Admission {
  /** Null lets the call through. With a `heldCallId`, it waits at the portal's /held-calls/{id}. */
  denial: Denial | null;
  /** The held call that it waits as, or whose approval it used. */
  heldCallId: string | null;
  /** The host that an argument is aimed at. */
  destination: string | null;
}
type Decision = Omit<Admission, 'destination'>;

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

async function chargeCall(call: Call, counters: Ledger, unlessReadWithin?: number): Promise<Verdict> {
  const [reads, at] = [unnotedReads(call), now()];
  const place = { subject: subjectOf(call.caller), serverId: call.route.server.id };
  const verdict = await counters.settle({ ...place, charges: chargesOfCall(call), reads, unlessReadWithin });
  if (reads.length > 0 && !verdict.over && !verdict.read) rememberNoted(call, reads, at);
  return verdict;
}

/** A call is charged only when it goes ahead, and one that a limit refuses keeps its approval. */
async function passHolds(call: Call, holds: [Hold, ...Hold[]], counters: Ledger): Promise<Decision> {
  const heldCallId = await spendApproval(call);
  if (!heldCallId) return refused(await holdCall(call, holds));
  const { over } = await chargeCall(call, counters);
  if (!over) return { denial: null, heldCallId };
  await releaseApproval(heldCallId);
  return refused(limitDenial(over));
}

async function decide(call: Call, counters: Ledger): Promise<Decision> {
  const { caller, route } = call;
  const [person, unlessReadWithin] = [needsPerson(call), readWindowOf(call)];
  const onlyLook = { subject: subjectOf(caller), serverId: route.server.id, charges: [], reads: [], unlessReadWithin };
  const { read, over } = await (person ? counters.settle(onlyLook) : chargeCall(call, counters, unlessReadWithin));
  if (over) return refused(limitDenial(over));
  if (!read) return person ? passHolds(call, [person], counters) : refused(null);
  const sending = afterReading(read);
  if (route.rules.readThenSend.action === 'hold') return passHolds(call, person ? [person, sending] : [sending], counters);
  const wait = `It is refused until ${route.rules.readThenSend.windowMinutes} minutes after the last such call.`;
  return refused({ control: sending.control, message: `${sending.reason} ${wait}` });
}

/** Rejects if the database cannot be reached, and the call must then be denied. */
export async function admit(call: Call, counters: Ledger = ledger): Promise<Admission> {
  if (isDeeperThan(call.params, MAX_DEPTH)) {
    const message = `The arguments are nested more than ${MAX_DEPTH} deep. Flatten them.`;
    return { ...refused({ control: 'schema', message }), destination: null };
  }
  const aims = aimsOf(call);
  const internal = internalDenial(call, aims);
  const destination = internal?.destination ?? destinationOf(aims);
  const denial = (isOn(call.route.rules, 'schema') ? schemaDenial(call) : null) ?? listDenial(call) ?? internal;
  const decision = denial ? refused({ control: denial.control, message: denial.message }) : await decide(call, counters);
  return { ...decision, destination };
}
