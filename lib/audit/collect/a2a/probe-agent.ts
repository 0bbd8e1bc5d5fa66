import { steadyCard } from '@/lib/audit/card/card-catalogue';
import type { Card } from '@/lib/audit/card/read-card';
import type { Agent } from '@/lib/audit/model/agent';
import { isObserved, type Unobserved } from '@/lib/audit/model/unobserved';
import type { AccessContext, Prober } from '../access-context';
import { endpointOf } from '../mcp/endpoint';
import { createCaller, endpointsOf, type Headers } from './agent-client';
import { findCardBeside } from './fetch-card';
import { probeEnforcement } from './probe-enforcement';
import { probeMessages } from './probe-messages';
import { verifyCard } from './verify-card';

type Probes = Pick<Agent, 'enforcement' | 'isolation' | 'replay'>;

const NOT_OPTED_IN = { notApplicable: 'It takes a test message, and so a reviewer’s opt-in: send-message.' };
const NO_ENDPOINT = {
  notApplicable: 'The card names no JSON-RPC or HTTP+JSON endpoint at its own origin. gRPC is not probed.',
};
const SAVED = { notApplicable: 'The card is a saved one, so the agent was not called.' };
/** The server has answered, though perhaps not with its tools. */
const ANSWERED = ['needs-credentials', 'partial-list', 'protocol', 'too-large'];

const allOf = (reason: Unobserved): Probes => ({ enforcement: reason, isolation: reason, replay: reason });

async function probe(context: AccessContext, card: Card, origin: string, own: Headers): Promise<Probes> {
  const { setup, identities, options } = context;
  const endpoints = endpointsOf(card, origin);
  if (!endpoints[0]) return allOf(NO_ENDPOINT);
  const call = createCaller(options);
  const enforcement = await probeEnforcement(call, endpoints, card, Object.keys(own).length > 0 ? own : null);
  const messages = setup.optIns.includes('send-message')
    ? await probeMessages(call, endpoints[0], identities, own)
    : { isolation: NOT_OPTED_IN, replay: NOT_OPTED_IN };
  options.signal?.throwIfAborted();
  return { enforcement, ...messages };
}

export const probeAgent: Prober<'agent'> = async (context) => {
  const { subject, collection, setup, options } = context;
  const { source } = subject.settings;
  const { snapshot, failure } = collection;
  const observed = async (card: Card, origin: string | null, probes: Probes): Promise<Agent> => ({
    ...{ card: steadyCard(card), origin, isBeside: source.type === 'remote', ...probes },
    signature: await verifyCard(card, setup.cardKeys),
  });

  const ownCard = snapshot?.catalogue.card;
  if (ownCard && subject.savedCatalogue) return observed(ownCard, null, allOf(SAVED));
  if (source.type !== 'a2a' && (source.type !== 'remote' || subject.savedCatalogue)) {
    return { notApplicable: 'It is neither an A2A agent nor a hosted server that was called.' };
  }
  if (source.type === 'a2a' ? !ownCard : failure && !ANSWERED.includes(failure.code)) {
    return { skipped: failure?.message ?? 'The agent’s card was not read.' };
  }

  const { url, headers } = endpointOf(source.url, subject.credentials, options.surface);
  if (ownCard) return observed(ownCard, url.origin, await probe(context, ownCard, url.origin, headers));
  const beside = await findCardBeside(url.origin, options);
  if (!isObserved(beside)) return beside;
  // The MCP server's credential was not entered for the agent.
  return observed(beside.card, url.origin, await probe(context, beside.card, url.origin, {}));
};
