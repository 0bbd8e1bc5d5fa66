import packageJson from '@/package.json';
import { MODERN_REVISION } from '../mcp/session';

const clientInfo = { name: 'Gatehouse', version: packageJson.version };

export const INITIALIZE = {
  ...{ jsonrpc: '2.0', id: 1, method: 'initialize' },
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
};

const DISCOVER = {
  ...{ jsonrpc: '2.0', id: 1, method: 'server/discover' },
  params: {
    _meta: {
      'io.modelcontextprotocol/protocolVersion': MODERN_REVISION,
      'io.modelcontextprotocol/clientInfo': clientInfo,
      'io.modelcontextprotocol/clientCapabilities': {},
    },
  },
};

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
