import {
  Client,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  type Transport,
} from '@modelcontextprotocol/client';
import { isObject, memberOf } from '@/lib/audit/snapshot/json';
import packageJson from '@/package.json';
import type { Deadline } from './deadline';
import { RawTransport, type RawResult } from './raw-transport';

export type ListMethod = 'tools/list' | 'prompts/list' | 'resources/list' | 'resources/templates/list';

/** A connected server, whose answers come back exactly as sent. */
export interface Session {
  protocolVersion: string | null;
  modern: boolean;
  capabilities: RawResult;
  instructions: unknown;
  serverInfo: unknown;
  list(method: ListMethod, cursor: unknown, timeoutMs?: number): Promise<RawResult>;
  /** One at a time. With no capability declared, the server's requests for sampling or input are refused at once. */
  call(tool: string, args: Record<string, unknown>, timeoutMs: number): Promise<RawResult>;
  read(uri: string, timeoutMs: number): Promise<RawResult>;
  /** The log notifications since the last time, bounded. */
  takeLog(): string;
}

/** 'auto' asks `server/discover` and falls back to `initialize`; 'modern' and 'legacy' do only one of them. */
export type Era = 'auto' | 'modern' | 'legacy';

export const MODERN_REVISION = '2026-07-28';
export const CLIENT_INFO = { name: 'Gatehouse', version: packageJson.version };
/** The `_meta` of a modern request that is written without the SDK. */
export const MODERN_META = {
  [PROTOCOL_VERSION_META_KEY]: MODERN_REVISION,
  [CLIENT_CAPABILITIES_META_KEY]: {},
  [CLIENT_INFO_META_KEY]: CLIENT_INFO,
};

/** The caller closes the transport, whether or not this succeeds. */
export async function openSession(
  transport: Transport,
  era: Era,
  deadline: Deadline,
  clientName = CLIENT_INFO.name,
): Promise<Session> {
  const raw = new RawTransport(transport, deadline);
  // Later than the deadline, whose message is the better one.
  const timeout = deadline.timeoutMs + 1000;
  const client = new Client(
    { ...CLIENT_INFO, name: clientName },
    {
      capabilities: {},
      versionNegotiation:
        era === 'modern'
          ? { mode: { pin: MODERN_REVISION } }
          : { mode: era, probe: { timeoutMs: deadline.timeoutMs / 3 } },
    },
  );
  await deadline.race(client.connect(raw, { timeout }));
  const modern = client.getProtocolEra() === 'modern';
  const greeting = raw.results.get(modern ? 'server/discover' : 'initialize') ?? {};
  return {
    protocolVersion: client.getNegotiatedProtocolVersion() ?? null,
    modern,
    capabilities: isObject(greeting.capabilities) ? greeting.capabilities : {},
    instructions: greeting.instructions,
    serverInfo: greeting.serverInfo ?? memberOf(greeting._meta, SERVER_INFO_META_KEY) ?? null,
    async list(method, cursor, timeoutMs = timeout) {
      const params = cursor === undefined ? {} : { cursor };
      await deadline.race(client.request({ method, params }, { timeout: timeoutMs }));
      return raw.results.get(method) ?? {};
    },
    async call(name, args, timeoutMs) {
      const method = 'tools/call';
      raw.renewLimits();
      await deadline.race(client.request({ method, params: { name, arguments: args } }, { timeout: timeoutMs }));
      return raw.results.get(method) ?? {};
    },
    async read(uri, timeoutMs) {
      const method = 'resources/read';
      await deadline.race(client.request({ method, params: { uri } }, { timeout: timeoutMs }));
      return raw.results.get(method) ?? {};
    },
    takeLog: () => raw.takeLog(),
  };
}
