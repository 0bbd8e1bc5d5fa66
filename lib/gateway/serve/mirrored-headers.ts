import type { IncomingHttpHeaders } from 'node:http';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';

const ENCODED = /^=\?base64\?(.*)\?=$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
const HEADER_NAME = /^[!#$%&'*+.^`|~\w-]+$/;
const NAME_FIELDS = new Map(Object.entries({ 'tools/call': 'name', 'prompts/get': 'name', 'resources/read': 'uri' }));

function decode(header: string): string | null {
  const encoded = ENCODED.exec(header)?.[1];
  if (encoded === undefined) return header;
  return BASE64.test(encoded) ? Buffer.from(encoded, 'base64').toString() : null;
}

function encode(value: string): string {
  const isPlain = /^[ -~]+$/.test(value) && value === value.trim() && !ENCODED.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** The arguments that a schema marks with `x-mcp-header`, by header. */
function mirrored(schema: unknown, args: unknown): [string, string | number | boolean][] {
  const properties = memberOf(schema, 'properties');
  if (!isObject(properties)) return [];
  return Object.entries(properties).flatMap(([key, property]) => {
    const [value, name] = [memberOf(args, key), memberOf(property, 'x-mcp-header')];
    if (value === undefined || typeof value === 'object') return mirrored(property, value);
    return typeof name === 'string' && HEADER_NAME.test(name)
      ? [[`mcp-param-${name.toLowerCase()}`, value as string]]
      : [];
  });
}

/** Made from the arguments that were checked, and never copied from the client. */
export function argumentHeaders(definition: JsonObject, args: unknown): Record<string, string> {
  return Object.fromEntries(mirrored(definition.inputSchema, args).map(([name, value]) => [name, encode(`${value}`)]));
}

/** The first header that a stateless request must repeat from its body and does not, or null. */
export function mismatchedHeader(
  headers: IncomingHttpHeaders,
  method: string,
  params: JsonObject,
  definition: JsonObject | undefined,
): string | null {
  if (headers['mcp-protocol-version'] === undefined) return 'mcp-protocol-version';
  if (headers['mcp-method'] !== method) return 'mcp-method';
  const name = params[NAME_FIELDS.get(method) ?? ''];
  const due = mirrored(definition?.inputSchema, params.arguments);
  if (typeof name === 'string') due.unshift(['mcp-name', name]);
  const differing = due.find(([header, value]) => {
    const sent = typeof headers[header] === 'string' ? decode(headers[header]) : null;
    return sent === null || (typeof value === 'number' ? sent === '' || Number(sent) !== value : sent !== `${value}`);
  });
  return differing?.[0] ?? null;
}
