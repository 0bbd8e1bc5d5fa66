import { isObject, memberOf, textOf, type JsonObject } from '@/lib/audit/snapshot/json';

/** An A2A agent card of version 0.3 or 1.0, as it was sent: any member may be any JSON. */
export type Card = JsonObject;

export const CARD_PATHS = ['/.well-known/agent-card.json', '/.well-known/agent.json'];

export interface AgentInterface {
  /** As written. */
  url: string;
  /** In capitals: JSONRPC, HTTP+JSON, GRPC or one of the agent's own. */
  binding: string;
  version: string;
  tenant: string | null;
}

export interface Scheme {
  name: string;
  type: string | null;
  fields: JsonObject;
}

export function listOf(value: unknown, key: string): unknown[] {
  const member = memberOf(value, key);
  return Array.isArray(member) ? member : [];
}

export function entriesOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

const TELLING = ['supportedInterfaces', 'defaultInputModes', 'defaultOutputModes', 'preferredTransport'];

/** Tells a card from the other documents that are called agent.json, and from a client config. */
export function isCard(value: unknown): value is Card {
  if (!isObject(value)) return false;
  const describesAgent = Array.isArray(value.skills) && (isObject(value.capabilities) || textOf(value, 'url') !== null);
  return describesAgent || TELLING.some((key) => Object.hasOwn(value, key));
}

/** Every address that a client of either version may call, the preferred one first. */
export function interfacesOf(card: Card): AgentInterface[] {
  const older = textOf(card, 'protocolVersion') ?? '0.3';
  const read = (entry: unknown, bindingKey: string, version: string): AgentInterface[] => {
    const url = textOf(entry, 'url');
    const binding = (textOf(entry, bindingKey) ?? 'JSONRPC').toUpperCase();
    return url ? [{ url, binding, version, tenant: textOf(entry, 'tenant') }] : [];
  };
  const all = [
    ...listOf(card, 'supportedInterfaces').flatMap((entry) =>
      read(entry, 'protocolBinding', textOf(entry, 'protocolVersion') ?? '1.0'),
    ),
    ...read(card, 'preferredTransport', older),
    ...listOf(card, 'additionalInterfaces').flatMap((entry) => read(entry, 'transport', older)),
  ];
  return [...new Map(all.map((entry) => [JSON.stringify(entry), entry])).values()];
}

/** A gRPC address may be a bare host and port. */
export function addressOf({ url, binding }: Pick<AgentInterface, 'url' | 'binding'>): URL | null {
  const full = binding === 'GRPC' && !url.includes('://') ? `grpc://${url}` : url;
  const address = URL.canParse(full) ? new URL(full) : null;
  return address?.hostname ? address : null;
}

const TYPE_OF_WRAPPER = {
  apiKeySecurityScheme: 'apiKey',
  httpAuthSecurityScheme: 'http',
  oauth2SecurityScheme: 'oauth2',
  openIdConnectSecurityScheme: 'openIdConnect',
  mtlsSecurityScheme: 'mutualTLS',
};

/** Version 1.0 wraps a scheme in a member that names its type, and 0.3 gives it a `type`. */
export function schemesOf(card: Card): Scheme[] {
  return entriesOf(card.securitySchemes).map(([name, value]) => {
    for (const [wrapper, type] of Object.entries(TYPE_OF_WRAPPER)) {
      const fields = memberOf(value, wrapper);
      if (isObject(fields)) return { name, type, fields };
    }
    // The JavaScript SDK serves a card in the form that it holds it in, unless the agent converts it.
    const held = memberOf(value, 'scheme');
    const heldType = Object.entries(TYPE_OF_WRAPPER).find(([wrapper]) => wrapper === memberOf(held, '$case'))?.[1];
    const fields = heldType ? memberOf(held, 'value') : value;
    return { name, type: heldType ?? textOf(value, 'type'), fields: isObject(fields) ? fields : {} };
  });
}

/** An OAuth scheme's flows, by name. */
export function flowsOf({ fields }: Scheme): [string, unknown][] {
  const held = memberOf(fields.flows, 'flow');
  const name = textOf(held, '$case');
  return name ? [[name, memberOf(held, 'value')]] : entriesOf(fields.flows).filter(([, flow]) => isObject(flow));
}

/** Where a client takes its credentials, or learns where to. */
export function signInAddressesOf(card: Card): string[] {
  const holders = schemesOf(card).flatMap((scheme) => [scheme.fields, ...flowsOf(scheme).map(([, flow]) => flow)]);
  return holders
    .flatMap(entriesOf)
    .flatMap(([key, value]) => (key.endsWith('Url') && typeof value === 'string' && value ? [value] : []));
}

/** The ways in, of a card or a skill. Each lists the schemes that it needs, with their scopes. */
export function requirementsOf(holder: unknown): [scheme: string, scopes: unknown[]][][] {
  return [...listOf(holder, 'securityRequirements'), ...listOf(holder, 'security')].map((way) => {
    const schemes = memberOf(way, 'schemes');
    return entriesOf(isObject(schemes) ? schemes : way).map(([name, scopes]) => [
      name,
      Array.isArray(scopes) ? scopes : listOf(scopes, 'list'),
    ]);
  });
}

/** A way in that needs no scheme makes authentication optional. */
export function requiresAuthentication(holder: unknown): boolean {
  const ways = requirementsOf(holder);
  return ways.length > 0 && ways.every((way) => way.length > 0);
}
