import { CLIENT_INFO, MODERN_META, MODERN_REVISION } from '../mcp/session';

export const INITIALIZE = {
  ...{ jsonrpc: '2.0', id: 1, method: 'initialize' },
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: CLIENT_INFO },
};

const DISCOVER = { jsonrpc: '2.0', id: 1, method: 'server/discover', params: { _meta: MODERN_META } };

export interface Greeting {
  body: string;
  headers: Record<string, string>;
}

/** The first request of each era of the protocol. Neither changes anything. */
export const GREETINGS: Record<'legacy' | 'modern', Greeting> = {
  legacy: { body: JSON.stringify(INITIALIZE), headers: {} },
  modern: {
    body: JSON.stringify(DISCOVER),
    headers: { 'mcp-protocol-version': MODERN_REVISION, 'mcp-method': DISCOVER.method },
  },
};
