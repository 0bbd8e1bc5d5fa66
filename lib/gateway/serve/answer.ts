import { METHOD_NOT_FOUND } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '@/lib/audit/snapshot/json';
import manifest from '@/package.json';
import type { DefinitionKind } from '../policy/definitions';
import type { Route } from '../route';
import { RpcError } from '../rpc';
import type { Link } from '../upstream/link';
import { served } from './definitions';
import { logFailure } from './events';
import { forward } from './forward';
import { aboutIncoming, isForwarded, type Incoming } from './incoming';
import { reach } from './reach';
import type { Linked } from './session';

const LISTS = new Map<string, { kind: DefinitionKind; capability: string }>([
  ['tools/list', { kind: 'tools', capability: 'tools' }],
  ['prompts/list', { kind: 'prompts', capability: 'prompts' }],
  ['resources/templates/list', { kind: 'resourceTemplates', capability: 'resources' }],
]);

export const noSuchMethod = (): RpcError => new RpcError(METHOD_NOT_FOUND, 'Method not found');

/** Does something that needs no event unless it fails. Rejects only with an RpcError. */
export function withLink<Result>(incoming: Incoming, use: (linked: Linked) => Promise<Result>): Promise<Result> {
  const about = aboutIncoming(incoming);
  return reach(incoming.session, incoming.granted, about, use).catch((error: unknown) => {
    throw logFailure(error, about);
  });
}

/** Those that the gateway relays. Its lists can always change, since an approval can. */
export function capabilitiesOf(link: Link): JsonObject {
  const has = (name: string): boolean => isObject(link.capabilities[name]);
  return {
    tools: { listChanged: true },
    ...(has('prompts') && { prompts: { listChanged: true } }),
    ...(has('resources') && { resources: { listChanged: true, subscribe: link.offers('resources', 'subscribe') } }),
    ...(has('logging') && { logging: {} }),
    ...(has('completions') && { completions: {} }),
  };
}

/** The inventory's name, since what a server calls itself is no part of its approval. */
export function serverInfoOf({ server }: Route): JsonObject {
  return { name: server.name, version: `gatehouse-${manifest.version}` };
}

export function greeting(incoming: Incoming): Promise<JsonObject> {
  const instructions = incoming.granted.route.snapshot.catalogue.instructions ?? undefined;
  return withLink(incoming, async ({ link }) => ({ capabilities: capabilitiesOf(link), instructions }));
}

/** Answers what both eras have in common. */
export async function answer(incoming: Incoming): Promise<JsonObject> {
  if (isForwarded(incoming.method)) return forward(incoming);
  const list = LISTS.get(incoming.method);
  if (!list) throw noSuchMethod();
  const entries = await withLink(incoming, async ({ link, catalogue }) => {
    if (!capabilitiesOf(link)[list.capability]) return null;
    await catalogue.refresh(0);
    return served(incoming.granted.route, list.kind, catalogue.withheld);
  });
  if (!entries) throw noSuchMethod();
  return { [list.kind]: entries };
}
