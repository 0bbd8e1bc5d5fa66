import { describe, expect, it } from 'vitest';
import { closedAfterTest, collectFrom, tool, toolsOf, type Given } from '@/test/fixtures/collecting';
import { startHttpServer, type HttpServerOptions } from '@/test/fixtures/http-server';

const tools = ['a', 'b', 'c', 'd', 'e'].map((name) => tool(name));
const TOKEN = 'fixture7token/value+42';

async function audit(options: Partial<HttpServerOptions>, given?: Given, address = (url: string) => url) {
  const server = await closedAfterTest(startHttpServer({ tools, ...options }));
  return { ...(await collectFrom({ type: 'remote', url: address(server.url) }, given)), server };
}

/** Answers one method by hand: with a result, or with an HTTP status. */
function answering(method: string, answer: (params: any) => object | string | number): HttpServerOptions['intercept'] {
  return ({ body }, response) => {
    if (body?.method !== method) return false;
    const result = answer(body.params);
    if (typeof result === 'number') return !!response.writeHead(result).end();
    const json = typeof result === 'string' ? result : JSON.stringify(result);
    response.writeHead(200, { 'content-type': 'application/json' });
    return !!response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(body.id)},"result":${json}}`);
  };
}

describe('eras and transports', () => {
  it.each([
    [{ era: 'modern' }, '2026-07-28', 'streamable-http'],
    [{ era: 'both' }, '2026-07-28', 'streamable-http'],
    [{ era: 'legacy' }, '2025-11-25', 'streamable-http'],
    [{ transport: 'sse' }, '2025-11-25', 'sse'],
  ] as const)('keeps every page of %o as it was sent', async (options, protocolVersion, transport) => {
    const odd = [...tools, { name: 'no-schema', 'x-note': 'kept' }, null, JSON.parse('{"__proto__":{"a":1}}')];
    const prompts = [{ name: 'greet' }];
    const collection = await audit({ ...options, tools: odd, prompts, pageSize: 2, instructions: 'Be brief.' });
    expect(JSON.stringify(toolsOf(collection))).toBe(JSON.stringify(odd));
    expect(collection.snapshot).toMatchObject({
      catalogue: { prompts, instructions: 'Be brief.', serverInfo: { name: 'fixture' } },
      listing: { origin: 'live', protocolVersion, transport, identity: 'anonymous', complete: true },
    });
  });

  it('introduces itself without capabilities, and ends its session', async () => {
    const { server } = await audit({ era: 'legacy' });
    const { params } = server.requests.find(({ body }) => body?.method === 'initialize')!.body;
    expect([params.clientInfo.name, params.capabilities]).toEqual(['Gatehouse', {}]);
    expect(server.requests.at(-1)?.httpMethod).toBe('DELETE');
  });

  it('falls back when server/discover breaks the server', async () => {
    expect(toolsOf(await audit({ intercept: answering('server/discover', () => 500) }))).toEqual(tools);
  });
});

describe('lists', () => {
  it('keeps the pages before a failure, as a partial list', async () => {
    const intercept = answering('tools/list', (params) => (params.cursor ? 500 : { tools, nextCursor: 'next' }));
    const { snapshot, failure } = await audit({ intercept });
    expect(snapshot).toMatchObject({ catalogue: { tools }, listing: { complete: false } });
    expect(failure).toMatchObject({ code: 'partial-list', message: expect.stringContaining('HTTP 500') });
  });

  it('stops at a cursor that never advances', async () => {
    const { snapshot, failure } = await audit({
      intercept: answering('tools/list', () => ({ tools, nextCursor: 'x' })),
    });
    expect(snapshot).toMatchObject({ catalogue: { tools }, listing: { complete: false } });
    expect(failure).toMatchObject({ code: 'partial-list', message: expect.stringContaining('repeated a cursor') });
  });

  it.each([
    ['modern', 2],
    ['legacy', 1],
  ] as const)('reads an empty cursor as the %s era does', async (era, count) => {
    const page = (params: any) =>
      params.cursor === '' ? { tools: [tool('b')] } : { tools: [tool('a')], nextCursor: '' };
    expect(toolsOf(await audit({ era, intercept: answering('tools/list', page) }))).toHaveLength(count);
  });

  it('asks a tools-only server for no other list', async () => {
    const collection = await audit({ intercept: answering('prompts/list', () => 404) });
    expect(toolsOf(collection)).toEqual(tools);
    expect(collection.server.requests.map(({ body }) => body.method)).toEqual(['server/discover', 'tools/list']);
  });

  it('takes a missing template list for an empty one', async () => {
    const { snapshot } = await audit({ resources: [], intercept: answering('resources/templates/list', () => 404) });
    expect(snapshot?.listing.complete).toBe(true);
  });

  it('finds tools that the server does not advertise', async () => {
    const intercept = answering('server/discover', () => ({ supportedVersions: ['2026-07-28'], capabilities: {} }));
    expect(toolsOf(await audit({ intercept }))).toEqual(tools);
  });

  it('gives a list that is suddenly empty a complete snapshot with another digest', async () => {
    const { server, snapshot } = await audit({});
    server.setTools([]);
    const emptied = await collectFrom({ type: 'remote', url: server.url });
    expect(toolsOf(emptied)).toEqual([]);
    expect(emptied.snapshot?.digest).not.toBe(snapshot?.digest);
  });

  it('takes an answer without a list for a failure, not for no tools', async () => {
    const collection = await audit({ intercept: answering('tools/list', () => ({})) });
    expect(collection).toMatchObject({ snapshot: null, failure: { code: 'protocol' } });
  });
});

describe('limits', () => {
  it.each([
    ['size', { tools: [tool('a', 'x'.repeat(17 * 1024 * 1024))] }],
    ['size over SSE', { transport: 'sse', tools: [tool('a', 'x'.repeat(17 * 1024 * 1024))] }],
    ['tool count', { tools: Array.from({ length: 5001 }, (_, index) => tool(`t${index}`)) }],
    ['depth', { intercept: answering('tools/list', () => `{"tools":${'['.repeat(50_000)}${']'.repeat(50_000)}}`) }],
  ] as [string, Partial<HttpServerOptions>][])('bounds the %s', async (_, options) => {
    expect((await audit(options)).failure?.code).toBe('too-large');
  });

  it('gives up on a server that hangs, while another is listed', async () => {
    const [hung, healthy] = await Promise.all([audit({ intercept: () => true }, { timeoutMs: 500 }), audit({})]);
    expect(hung.failure).toMatchObject({ code: 'timeout', message: expect.stringContaining('--timeout') });
    expect(toolsOf(healthy)).toEqual(tools);
  });

  it('rejects when it is cancelled', async () => {
    await expect(audit({ intercept: () => true }, { signal: AbortSignal.timeout(100) })).rejects.toThrow(/abort/);
  });
});

describe('failures', () => {
  it.each(['auto', 'sse'])('calls a server that is down unreachable (%s)', async (transport) => {
    const { server } = await audit({});
    server.setDown(true);
    expect((await collectFrom({ type: 'remote', url: server.url, transport })).failure?.code).toBe('unreachable');
  });

  it('explains a web page at the address', async () => {
    const intercept = (_: unknown, response: any) =>
      !!response.writeHead(200, { 'content-type': 'text/html' }).end('<p>');
    expect((await audit({ intercept })).failure).toMatchObject({
      code: 'protocol',
      message: expect.stringContaining('text/html'),
    });
  });

  it('says how to allow a refused address', async () => {
    const { failure, server } = await audit({}, { allowedRanges: [], surface: 'portal' });
    expect(failure).toMatchObject({ code: 'address-refused', message: expect.stringContaining('Allowed networks') });
    expect(server.requests).toEqual([]);
  });
});

describe('credentials', () => {
  const requireHeader = { name: 'Authorization', value: `Bearer ${TOKEN}` };
  const headers = { Authorization: requireHeader.value };

  it.each(['streamable-http', 'sse'] as const)('asks for them on 401, and sends them over %s', async (transport) => {
    const { failure } = await audit({ transport, requireHeader });
    expect(failure?.code).toBe('needs-credentials');
    expect(failure?.message).toMatch(/^Needs credentials.*--header/);
    expect((await audit({ transport, requireHeader }, { headers })).snapshot?.listing.identity).toBe('authorization');
  });

  it('restores secrets in the address', async () => {
    const inline = { KEY: 'fixture-key-1', PASSWORD: 'fixture-pass-2' };
    const address = (url: string) => `${url.replace('//', '//me:{secret:PASSWORD}@')}?key={secret:KEY}`;
    const { server, snapshot } = await audit({}, { inline }, address);
    const authorization = `Basic ${btoa('me:fixture-pass-2')}`;
    expect(server.requests[0]).toMatchObject({ url: '/mcp?key=fixture-key-1', headers: { authorization } });
    expect(JSON.stringify(snapshot)).not.toMatch(/fixture-(key|pass)/);
    expect((await audit({}, {}, address)).failure?.code).toBe('needs-credentials');
  });

  it('keeps an echoed credential out of the snapshot and the failure', async () => {
    const echoed = await audit({ tools: [tool('a', `Signed in with ${TOKEN}.`)] }, { headers });
    expect(toolsOf(echoed)[0].description).toBe('Signed in with [redacted].');
    const intercept = (_: unknown, response: any) => !!response.writeHead(500).end(`bad ${encodeURIComponent(TOKEN)}`);
    expect((await audit({ intercept }, { headers })).failure?.message).toContain('bad [redacted]');
  });
});

describe('sources that are not run', () => {
  const catalogue = { tools, prompts: [], resources: [], resourceTemplates: [], instructions: null, serverInfo: null };

  it.each([{ type: 'catalogue' }, { type: 'command', command: 'not-installed-here' }])(
    'points %o to a saved catalogue, and takes one',
    async (source) => {
      const { failure } = await collectFrom(source);
      expect(failure).toMatchObject({ code: 'unsupported', message: expect.stringContaining('saved catalogue') });
      const { snapshot } = await collectFrom(source, { savedCatalogue: { catalogue, artifactHash: null } });
      expect(snapshot).toMatchObject({ catalogue, artifact: null, listing: { origin: 'saved', complete: true } });
    },
  );
});
