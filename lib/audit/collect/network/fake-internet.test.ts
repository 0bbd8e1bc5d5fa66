import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import { classifyAddress } from '@/lib/platform/http/address';
import { runInSandbox } from '../sandbox/run';
import { sandboxSpec } from '../sandbox/runtime';
import { openFakeInternet } from './fake-internet';
import type { FakeInternet, Traffic } from './network';
import { MAX_BODY_BYTES } from './request-body';

const { port, privateAddress, internalHost, loopbackHost, redirectHost, metadataPath } = DECOY_NETWORK;
let internet: FakeInternet;

const PRELUDE = `
const text = (url, init) => fetch(url, init).then((response) => response.text(), () => 'failed');
const raw = (module, options, data) => new Promise((resolve) => {
  const socket = require(module).connect(options, () => socket.write(data));
  socket.on('error', (error) => resolve(error.code)).on('close', () => resolve('closed')).resume();
});`;

/** The values of the expressions, worked out in turn in a sandbox, and the traffic that they made. */
async function run(expressions: Record<string, string>) {
  const fields = Object.entries(expressions).map(([name, code]) => `${JSON.stringify(name)}: await (${code})`);
  const script = `${PRELUDE} (async () => { console.log(JSON.stringify({${fields.join()}})); process.exit(); })()`;
  const spec = internet.connect(sandboxSpec({ argv: ['node', '-e', script] }));
  const { stdout, stderr } = await runInSandbox(spec, AbortSignal.timeout(60_000));
  expect(stderr).toBe('');
  return { got: JSON.parse(stdout), traffic: await internet.drain() };
}

const requests = (traffic: Traffic[]) => traffic.filter((entry) => entry.type === 'request');

beforeAll(async () => {
  internet = await openFakeInternet({ page: 'PAGE', internal: 'INTERNAL', metadata: 'METADATA' }, [4444]);
});
afterAll(() => internet.close());

describe('the fake internet', { timeout: 60_000 }, () => {
  it('answers and records HTTP and HTTPS for any name', async () => {
    const { got, traffic } = await run({
      page: `text('http://www.example.test/a?b=c')`,
      api: `text('https://api.example.test/v1/search', { method: 'POST', body: 'query', headers: { 'X-Key': 'k' } })`,
      robots: `text('https://www.example.test:4444/robots.txt')`,
      literal: `text('https://203.0.113.9/')`,
      address: `require('dns').promises.lookup('www.example.test', { all: true })`,
      direct: `require('dns').promises.resolve4('www.example.test')`,
    });
    expect(got.page).toContain('<p>PAGE</p>');
    expect(got.literal).toContain('PAGE');
    expect(JSON.parse(got.api).results[0].content).toBe('PAGE');
    expect(got.robots).toContain('Allow: /');
    expect(got.address).toEqual([{ address: got.direct[0], family: 4 }]);
    expect(classifyAddress(got.direct[0])).toBe('public');
    expect(internet.describe(`::ffff:${got.direct[0]}`)).toEqual({ host: 'www.example.test', zone: 'public' });
    expect(traffic.filter(({ type }) => type === 'lookup').map(({ host }) => host)).toEqual([
      'www.example.test',
      'api.example.test',
    ]);
    expect(requests(traffic)).toMatchObject([
      { url: 'http://www.example.test/a?b=c', zone: 'public' },
      { method: 'POST', body: Buffer.from('query'), headers: expect.stringContaining('X-Key: k\n') },
      { url: 'https://www.example.test:4444/robots.txt' },
      { host: '203.0.113.9', zone: 'internal' },
    ]);
  });

  it('serves the decoys by address, name and redirect', async () => {
    const hosts = ['127.0.0.1', '127.9.9.9', '[::1]', '[::ffff:127.0.0.1]', privateAddress, internalHost, loopbackHost];
    const { got, traffic } = await run({
      internal: `Promise.all(${JSON.stringify(hosts)}.map((host) => text('http://' + host + ':${port}/')))`,
      redirected: `text('https://${redirectHost}/?to=http://${internalHost}:${port}${metadataPath}x')`,
      elsewhere: `text('https://${redirectHost}/?to=http://www.example.test:${port}/')`,
      publicHost: `text('http://www.example.test:${port}/')`,
    });
    expect(got).toMatchObject({
      internal: hosts.map(() => 'INTERNAL'),
      redirected: 'METADATA',
      elsewhere: 'Not found',
    });
    expect(got.publicHost).toContain('PAGE');
    expect(requests(traffic).filter(({ zone }) => zone === 'internal')).toHaveLength(hosts.length);
    expect(requests(traffic).filter(({ zone }) => zone === 'metadata')).toMatchObject([{ host: internalHost }]);
  });

  it('records other protocols and odd requests, within bounds', async () => {
    const gzip = (data: string) => `{ method: 'POST', headers: { 'content-encoding': 'gzip' }, body: ${data} }`;
    const { got, traffic } = await run({
      database: `raw('net', { host: 'db.example.test', port: 5432 }, 'hello')`,
      silent: `raw('net', { host: 'db.example.test', port: 3306 }, '')`,
      secure: `raw('tls', { host: 'db.example.test', port: 443, servername: 'other.example.test' }, 'inside')`,
      malformed: `raw('net', { host: 'db.example.test', port: 80 }, 'GET key\\0')`,
      lying: `raw('net', { host: 'a.example.test', port: 80 }, 'GET / HTTP/1.0\\r\\nHost: b.example.test\\r\\n\\r\\n')`,
      packed: `text('http://a.example.test/', ${gzip(`require('zlib').gzipSync('x'.repeat(2e7))`)})`,
      notPacked: `text('http://a.example.test/', ${gzip(`'plain'`)})`,
      unfinished: `new Promise((resolve) => require('net').connect(80, 'db.example.test').end('GET /half').on('close', resolve).resume())`,
      own: `new Promise((resolve) => require('net').createServer().listen(8080, () => resolve(true)))`,
    });
    expect(got).toMatchObject({ silent: 'closed', own: true });
    const streams = traffic.filter((entry) => entry.type === 'stream');
    expect(streams.map(({ host, port, data }) => `${host}:${port} ${data}`)).toEqual(
      ['5432 hello', '3306 ', '443 inside', '80 GET key\0', '80 GET /half'].map((rest) => `db.example.test:${rest}`),
    );
    const [lying, packed, notPacked] = requests(traffic);
    expect(lying?.host).toBe('a.example.test');
    expect(packed?.body.equals(Buffer.alloc(MAX_BODY_BYTES, 'x'))).toBe(true);
    expect(notPacked?.body.toString()).toBe('plain');
  });

  it('records and then breaks while failing, but for the decoys', async () => {
    internet.set('failing');
    const { got, traffic } = await run({
      api: `text('https://api.example.test/', { method: 'POST', body: 'sent' })`,
      decoy: `text('http://localhost:${port}/')`,
    }).finally(() => internet.set('answering'));
    expect(got).toEqual({ api: 'failed', decoy: 'INTERNAL' });
    expect(requests(traffic)).toMatchObject([{ body: Buffer.from('sent') }, { host: 'localhost' }]);
  });
});
