import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape } from 'node:querystring';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { SECRET_PLACEHOLDER, type Credentials } from '@/lib/audit/model/launch';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';

export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  /** "anonymous", or the names of the headers. */
  identity: string;
}

/** Set by the transport; a stored value would break the conversation. */
const PROTOCOL_HEADERS =
  /^(accept|connection|content-(length|type)|host|transfer-encoding|mcp-(session-id|protocol-version))$/i;

/** Puts a remote server's secrets back where they are sent. */
export function endpointOf(address: string, credentials: Credentials, surface: CollectOptions['surface']): Endpoint {
  const restored = address.replace(SECRET_PLACEHOLDER, (placeholder, name: string, at: number) => {
    const value = Object.hasOwn(credentials.inline, name) ? credentials.inline[name] : undefined;
    // Values are kept as they stood in the URL, so only what would end their part of it is escaped.
    const endings = address[at + placeholder.length] === '@' ? /[#/?\\\s]/g : /[#&\s]/g;
    if (value) return value.replace(endings, encodeURIComponent);
    const message = `Needs credentials: the address has no value for ${name}. ${FIXES[surface].secret}`;
    throw new CollectError('needs-credentials', message);
  });
  if (!/^https?:\/\//i.test(restored) || !URL.canParse(restored)) {
    throw new CollectError('unsupported', `${address} is not an http or https address. ${FIXES[surface].catalogue}`);
  }
  const url = new URL(restored);
  const headers = new Map<string, string>();
  if (url.username || url.password) {
    const pair = `${unescape(url.username)}:${unescape(url.password)}`;
    headers.set('authorization', `Basic ${Buffer.from(pair).toString('base64')}`);
    url.username = url.password = '';
  }
  for (const [name, value] of Object.entries(credentials.headers)) {
    if (value.trim() && !PROTOCOL_HEADERS.test(name)) headers.set(name.toLowerCase(), sendable(name, value.trim()));
  }
  return { url, headers: Object.fromEntries(headers), identity: [...headers.keys()].sort().join(', ') || 'anonymous' };
}

function sendable(name: string, value: string): string {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return value;
  } catch {
    const message = `The header "${name}" has a character that HTTP cannot carry, such as a line break. Enter it again.`;
    throw new CollectError('needs-credentials', message);
  }
}
