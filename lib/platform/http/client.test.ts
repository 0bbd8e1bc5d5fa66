import dns from 'node:dns';
import type { RequestListener } from 'node:http';
import { connect } from 'node:net';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterEach, expect, it, vi } from 'vitest';
import { closedAfterTest } from '@/test/fixtures/collecting';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { createHttpClient, type HttpClientOptions } from './client';

const serve = (listener: RequestListener, host?: string) => closedAfterTest(listenOnLoopback(listener, host));
const client = (options: Partial<HttpClientOptions> = {}) =>
  closedAfterTest(createHttpClient({ allowedRanges: ['127.0.0.1/32'], timeoutMs: 5000, maxBytes: 10_000, ...options }));
const redirectTo = (location: string) => serve((_, response) => response.writeHead(307, { location }).end());
const resolveTo = (address: string) =>
  vi.spyOn(dns.promises, 'lookup').mockResolvedValue([{ address, family: 4 }] as never);

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it('refuses an address outside the allowed ranges, by literal, by name and by redirect', async () => {
  const reached = vi.fn((_, response) => response.end());
  const { origin } = await serve(reached, '127.0.0.2');
  const named = origin.replace('127.0.0.2', 'mcp.example.test');
  resolveTo('127.0.0.2');
  const http = await client();
  for (const url of [origin, named, (await redirectTo(origin)).origin, (await redirectTo(named)).origin]) {
    await expect(http.fetch(url)).rejects.toMatchObject({ fault: 'address-refused' });
  }
  expect(reached).not.toHaveBeenCalled();
  expect((await (await client({ allowedRanges: ['127.0.0.0/8'] })).fetch(named)).status).toBe(200);
});

it('sends credentials to their own origin only', async () => {
  const echo = await serve((request, response) => response.end(JSON.stringify(request.headers)));
  const { origin } = await redirectTo(echo.origin);
  const headers = { 'x-api-key': 'fixture-key' };
  const own = await client({ credentials: { origin: echo.origin, headers } });
  expect(await (await own.fetch(echo.origin)).json()).toMatchObject(headers);
  const other = await client({ credentials: { origin, headers } });
  const redirected = await other.fetch(origin, { headers: { authorization: 'Bearer fixture-token' } });
  expect(await redirected.text()).not.toContain('fixture');
});

it('gives up on a redirect loop', async () => {
  await expect((await client()).fetch((await redirectTo('/')).origin)).rejects.toMatchObject({ fault: 'redirect' });
});

it('bounds the size after decompression', async () => {
  const { origin } = await serve((_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(100_000))),
  );
  await expect((await (await client()).fetch(origin)).text()).rejects.toMatchObject({ fault: 'too-large' });
});

it('undoes one compression on top of another', async () => {
  const { origin } = await serve((_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip, br' }).end(brotliCompressSync(gzipSync('hello'))),
  );
  expect(await (await (await client()).fetch(origin)).text()).toBe('hello');
});

it('gives up, or is cancelled, while it is still connecting', async () => {
  vi.spyOn(dns.promises, 'lookup').mockReturnValue(new Promise(() => {}));
  const url = new URL('http://mcp.example.test/');
  for (const proxy of ['', (await serve(() => undefined)).origin]) {
    for (const name of ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY']) vi.stubEnv(name, proxy);
    const http = await client({ timeoutMs: 50 });
    await expect(http.fetch(url)).rejects.toMatchObject({ fault: 'timeout' });
    const signal = AbortSignal.timeout(10);
    await expect(http.post(url, { headers: new Headers(), body: '', signal })).rejects.toHaveProperty(
      'name',
      'TimeoutError',
    );
  }
}, 5000);

it('bounds the time of headers and body together', async () => {
  const { origin } = await serve((request, response) => request.url === '/body' && response.write('…'));
  const http = await client({ timeoutMs: 200 });
  for (const url of [origin, `${origin}/body`]) {
    await expect(http.fetch(url).then((response) => response.text())).rejects.toMatchObject({ fault: 'timeout' });
  }
});

it('goes through the proxy, after checking the address', async () => {
  const target = await serve((_, response) => response.end('hello'));
  const proxy = await serve(() => undefined);
  const tunnels: string[] = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url!);
    socket.on('error', () => undefined).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(new URL(target.origin).port), '127.0.0.1')).pipe(socket);
  });
  vi.stubEnv('http_proxy', proxy.origin);
  vi.stubEnv('no_proxy', '');
  resolveTo('127.0.0.1');
  const url = 'http://mcp.example.test/';
  await expect((await client({ allowedRanges: [] })).fetch(url)).rejects.toMatchObject({ fault: 'address-refused' });
  const http = await client();
  expect(await (await http.fetch(url)).text()).toBe('hello');
  expect(tunnels).toEqual(['mcp.example.test:80']);
  await http.close();
});
