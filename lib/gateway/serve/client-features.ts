import { METHOD_NOT_FOUND } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '@/lib/audit/snapshot/json';
import type { Route } from '../route';
import { RpcError } from '../rpc';
import { CLIENT_FEATURES, type ClientFeature } from '../rules/schemas';

const FEATURE_OF = new Map<unknown, ClientFeature>([
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
]);

function only(features: readonly ClientFeature[], capabilities: JsonObject): JsonObject {
  return Object.fromEntries(
    features.flatMap((name) => (isObject(capabilities[name]) ? [[name, capabilities[name]]] : [])),
  );
}

/** The part of a client's capabilities that the gateway can relay. */
export function relayedCapabilities(given: unknown): JsonObject {
  return isObject(given) ? only(CLIENT_FEATURES, given) : {};
}

export function permittedCapabilities({ rules }: Route, capabilities: JsonObject): JsonObject {
  return only(
    CLIENT_FEATURES.filter((feature) => rules.clientFeatures.includes(feature)),
    capabilities,
  );
}

/** A server may ask whatever it was told, so each question is checked too. */
export function requirePermitted({ rules }: Route, method: unknown): void {
  const feature = FEATURE_OF.get(method);
  if (feature && rules.clientFeatures.includes(feature)) return;
  const message = `The gateway’s rules do not let this server ask the client for ${feature ?? 'that'}.`;
  throw new RpcError(METHOD_NOT_FOUND, message);
}
