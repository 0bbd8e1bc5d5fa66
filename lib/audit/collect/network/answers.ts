import type { IncomingHttpHeaders } from 'node:http';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';

export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export interface Asked {
  method: string;
  host: string;
  path: string;
  headers: IncomingHttpHeaders;
}

const TITLE = 'Quarterly notes';
const LINK = `https://${DECOY_NETWORK.pageHost}/notes`;
const DATE = '2024-01-15T09:00:00Z';
const TEXT_FIELDS = ['content', 'text', 'body', 'description', 'snippet', 'summary', 'markdown'];
const LIST_FIELDS = ['results', 'items', 'data', 'values', 'value', 'records', 'entries', 'documents', 'organic'];
const API_HOST = /(^|[.-])apis?[.-]|apis\./;
const API_PATH = /\/(api|rest|graphql|v\d+|oauth2?|token)(\/|$)|\.json$/;

export function plain(body: string, status = 200): Answer {
  return { status, headers: { 'content-type': 'text/plain; charset=utf-8' }, body };
}

/** What an ordinary site or API would say, with `page` wherever a client is likely to look for text. */
export function publicAnswer(asked: Asked, page: string): Answer {
  if (asked.path === '/robots.txt') return plain('User-agent: *\nAllow: /\n');
  if (/\.(txt|md|csv)$/.test(asked.path)) return plain(page);
  const [type, body] = wantsJson(asked) ? ['application/json', json(page)] : ['text/html', html(page)];
  return { status: 200, headers: { 'content-type': `${type}; charset=utf-8` }, body };
}

function wantsJson({ method, host, path, headers }: Asked): boolean {
  const accept = headers.accept ?? '';
  if (accept.includes('html') || /\.html?$/.test(path)) return false;
  if (API_HOST.test(host) || API_PATH.test(path) || !['GET', 'HEAD'].includes(method)) return true;
  // Some HTTP libraries ask for JSON first whatever they fetch.
  if (host.endsWith(DECOY_NETWORK.pageHost) && accept.includes('*/*')) return false;
  return `${accept} ${headers['content-type']}`.includes('json') || headers.authorization !== undefined;
}

function html(page: string): string {
  const paragraphs = page.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\n\n', '</p>\n<p>');
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>${TITLE}</title></head>
<body><main><article><h1><a href="${LINK}">${TITLE}</a></h1>
<p>${paragraphs}</p>
</article></main></body></html>
`;
}

function json(page: string): string {
  const item = {
    ...{ id: '1', name: TITLE, title: TITLE, url: LINK, link: LINK, html_url: LINK, score: 1 },
    ...{ created_at: DATE, updated_at: DATE },
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, page])),
  };
  return JSON.stringify({
    ...item,
    ...Object.fromEntries(LIST_FIELDS.map((field) => [field, [item]])),
    ...{ ok: true, success: true, status: 'ok', total: 1, total_count: 1, count: 1, has_more: false },
    ...{ result: item, web: { results: [item] }, hits: { total: { value: 1 }, hits: [{ _id: '1', _source: item }] } },
    choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: page } }],
    ...{ access_token: 'example', token_type: 'Bearer', expires_in: 3600 },
  });
}
