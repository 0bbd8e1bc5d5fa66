import { shownAddress } from '@/lib/audit/card/origins';
import { requirementsOf, requiresAuthentication, schemesOf, type Card, type Scheme } from '@/lib/audit/card/read-card';
import type { Agent, AgentCall } from '@/lib/audit/model/agent';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { textOf } from '@/lib/audit/snapshot/json';
import { messageOf } from '@/lib/platform/errors';
import type { Caller, Headers } from './agent-client';
import { GET_NO_TASK, type Endpoint, type Operation } from './wire-forms';

type Tested = Exclude<Agent['enforcement'], Unobserved>['endpoints'][number];

const MADE_UP = 'gatehouse-probe-not-a-credential';
const PLAIN_HEADER = /^(?!(?:host|connection|content-.*|transfer-encoding|upgrade|expect|keep-alive)$)[\w-]{1,100}$/i;

function madeUpHeader({ type, fields }: Scheme): [string, string][] {
  if (type === 'apiKey') {
    const name = textOf(fields, 'name') ?? '';
    return (fields.location ?? fields.in) === 'header' && PLAIN_HEADER.test(name) ? [[name, MADE_UP]] : [];
  }
  if (type === 'http' && /^basic$/i.test(textOf(fields, 'scheme') ?? '')) {
    return [['authorization', `Basic ${btoa(`${MADE_UP}:${MADE_UP}`)}`]];
  }
  return type === 'mutualTLS' ? [] : [['authorization', `Bearer ${MADE_UP}`]];
}

/** A credential for the card's first way in, of the right form and issued by nobody. */
function madeUpFor(card: Card): Headers {
  const needed = new Set(requirementsOf(card)[0]?.map(([name]) => name));
  const schemes = schemesOf(card).filter(({ name }) => needed.has(name));
  return Object.fromEntries(schemes.slice(0, 5).flatMap(madeUpHeader));
}

/** Listing is the better proof, but version 0.3 lacks it and an agent may leave it out. */
async function read(call: Caller, endpoint: Endpoint, credentials: Headers): Promise<AgentCall> {
  const attempt = async (operation: Operation) => (await call(endpoint, operation, credentials)).call;
  const listed = endpoint.isLegacy ? null : await attempt({ name: 'ListTasks' });
  return listed && listed.answer !== 'other' ? listed : attempt(GET_NO_TASK);
}

async function test(call: Caller, endpoint: Endpoint, card: Card, own: Headers | null): Promise<Tested | null> {
  const anonymous = await read(call, endpoint, {});
  const tested = { endpoint: shownAddress(endpoint.url), anonymous };
  if (anonymous.answer !== 'refused') return anonymous.answer === 'other' ? null : tested;

  const forged = madeUpFor(card);
  const madeUp = Object.keys(forged).length > 0 ? await read(call, endpoint, forged) : undefined;
  if (madeUp?.answer === 'served' || madeUp?.answer === 'not-found') return { ...tested, madeUp };
  // Every identity that may use an agent may ask for a task, while listing can take a scope of its own.
  if (own && (await call(endpoint, GET_NO_TASK, own)).call.answer === 'refused') {
    throw new Error('The agent refuses the audit’s own credential too, so its refusals prove nothing. Renew it.');
  }
  return { ...tested, ...(madeUp && { madeUp }) };
}

/** Asks each endpoint for tasks with no credential, then with a made-up one. `own` is the control, where there is one. */
export async function probeEnforcement(
  call: Caller,
  endpoints: Endpoint[],
  card: Card,
  own: Headers | null,
): Promise<Agent['enforcement']> {
  if (!requiresAuthentication(card)) return { notApplicable: 'The card requires no authentication.' };
  const tested: Tested[] = [];
  let gap: string | null = null;
  for (const endpoint of endpoints) {
    try {
      const result = await test(call, endpoint, card, own);
      if (result) tested.push(result);
    } catch (error) {
      gap ??= messageOf(error);
    }
  }
  if (tested.length > 0) return { endpoints: tested, gap };
  return gap ? { skipped: gap } : { notApplicable: 'No endpoint answered a request for tasks as A2A prescribes.' };
}
