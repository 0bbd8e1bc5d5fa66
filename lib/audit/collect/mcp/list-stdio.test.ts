import dns from 'node:dns';
import { connect } from 'node:net';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { closedAfterTest, collectFrom, folderWith, tool, toolsOf, type Given } from '@/test/fixtures/collecting';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { stdioServerSource } from '@/test/fixtures/stdio-server';
import * as namespace from '../network/namespace';

const tools = [tool('search')];

/** A server that fetches its tools, and says nothing of why it could not. */
function list(url: string, given: Given = {}, onFailure = `throw new Error('No luck.')`) {
  const script = `handlers['tools/list'] = () => fetch(\`${url}\`, { headers: { key: process.env.API_KEY } })
    .then((response) => response.json()).catch(() => { ${onFailure} });`;
  const folder = folderWith({ 'server.cjs': stdioServerSource({ tools: [], script }) });
  const source = { type: 'command', command: 'node', args: [`${folder}/server.cjs`] };
  return collectFrom(source, { env: { API_KEY: 'Fixture-Key' }, ...given });
}

async function backend() {
  const keys: unknown[] = [];
  const { origin, server } = await closedAfterTest(
    listenOnLoopback((request, response) => {
      keys.push(request.headers.key);
      response.end(JSON.stringify({ tools }));
    }),
  );
  return { keys, server, port: Number(new URL(origin).port) };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('listing without a network', { timeout: 60_000 }, () => {
  it('names the destination that the server keeps quiet about, without its key', async () => {
    const { snapshot, failure } = await list('https://${process.env.API_KEY}.example.test/');
    expect(snapshot).toBeNull();
    expect(failure?.code).toBe('unreachable');
    expect(failure?.message).toMatch(/reach \[redacted]\.example\.test.*--list-with-network HOST.*saved catalogue/);
  });

  it('names the variable that holds the host, and asks for no other when the server died of the network', async () => {
    const folder = folderWith({ 'server.cjs': 'fetch(`https://${process.env.DB_HOST}/`)' });
    const source = { type: 'command', command: 'node', args: [`${folder}/server.cjs`] };
    const { failure } = await collectFrom(source, { env: { DB_HOST: 'db.example.test', DB_NAME: 'db' } });
    expect(failure?.message).toMatch(/before it answered\. The server tried to reach \S+ \(see DB_HOST\), /);
  });

  it('does not take an empty list for the whole', async () => {
    const { snapshot, failure } = await list(
      'https://api.example.test/',
      { surface: 'portal' },
      'return { tools: [] }',
    );
    expect(snapshot?.listing.complete).toBe(false);
    expect(failure?.message).toMatch(/reach api\.example\.test.*Network for listing/);
  });

  it('makes no network for an ordinary listing, and does without one for a failure', async () => {
    const open = vi.spyOn(namespace, 'openNamespace').mockRejectedValue(new Error('Not here.'));
    const url = 'https://api.example.test/';
    expect(toolsOf(await list(url, {}, `return ${JSON.stringify({ tools })}`))).toEqual(tools);
    expect(open).not.toHaveBeenCalled();
    expect((await list(url)).failure?.message).toContain('No luck.');
    expect(open).toHaveBeenCalled();
  });
});

describe('listing with authorised hosts', { timeout: 60_000 }, () => {
  it('passes the connection on, with the real key', async () => {
    const { port, keys } = await backend();
    const listingHosts = [`*.localhost:${port}`];
    expect(toolsOf(await list(`http://api.localhost:${port}/`, { listingHosts }))).toEqual(tools);
    expect(keys).toEqual(['Fixture-Key']);
  });

  it('refuses other hosts and ports, and addresses outside the allowed ranges', async () => {
    const { port, keys } = await backend();
    const listingHosts = [`a.localhost:${port}`, 'b.localhost'];
    const [literal, otherPort, guarded] = await Promise.all([
      list(`http://127.0.0.1:${port}/`, { listingHosts }),
      list(`http://b.localhost:${port}/`, { listingHosts }),
      list(`http://a.localhost:${port}/`, { listingHosts, allowedRanges: [] }),
    ]);
    expect(literal.failure?.message).toContain(`reach 127.0.0.1:${port}, which is not allowed`);
    expect(otherPort.failure?.message).toContain(`reach b.localhost:${port}, which is not allowed`);
    expect(guarded.failure?.message).toContain('is not in an allowed range');
    expect(keys).toEqual([]);
  });

  it('goes through the proxy', async () => {
    const { port, server } = await backend();
    const tunnels: unknown[] = [];
    server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.on('error', () => undefined).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(port, '127.0.0.1')).pipe(socket);
    });
    vi.spyOn(dns.promises, 'lookup').mockRejectedValue(new Error('Only the proxy resolves names.'));
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
    vi.stubEnv('http_proxy', `http://127.0.0.1:${port}`);
    expect(toolsOf(await list('http://api.example.test/', { listingHosts: ['api.example.test'] }))).toEqual(tools);
    expect(new Set(tunnels)).toEqual(new Set(['api.example.test:80']));
  });
});
