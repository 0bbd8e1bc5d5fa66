import { hashPayload } from '@/lib/calls/hash-payload';
import type { Call } from '../call';
import { roleValues } from '../checks/values';

/** What a call acts on, for the log: a kind and a keyed hash, so that two calls on one thing can be matched. */
export function resourceOf({ tool, params, arguments: given }: Call): string | null {
  const named = tool
    ? roleValues(given, tool.definition.inputSchema).find(
        ({ role }) => role === 'path' || role === 'id' || role === 'url',
      )
    : { role: 'uri' in params ? 'uri' : 'prompt', text: params.uri ?? params.name };
  return named?.text === undefined ? null : `${named.role}:${hashPayload(named.text).slice(-32)}`;
}
