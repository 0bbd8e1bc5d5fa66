import { expect, test } from 'vitest';
import { TOKEN_SCOPES } from '@/lib/access/permissions';
import { db } from '@/lib/platform/db';
import { ACCESS, LINK_ROUTES } from '@/test/portal/access-matrix';
import { person, send } from '@/test/portal/caller';
import { MALFORMED } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { OPERATIONS } from './operations';

const fleet = useFleet();

/** Valid, so that the check of ownership is reached. */
const OWNER_BODIES: Record<string, object> = {
  'PUT /servers/{id}/revisions/{revision}/vendor-sbom': { file: { name: 'empty.json', base64: '' } },
  'POST /servers/{id}/revisions/{revision}/scans': { file: { name: 'empty.sarif', base64: '' } },
  'PUT /servers/{id}/revisions/{revision}/credentials': { location: 'headers', name: 'X-Key', value: null },
  'PUT /servers/{id}/revisions/{revision}/catalogue': { file: null },
  'PUT /servers/{id}/revisions/{revision}/samples': { tool: 'search', samples: [] },
  'PUT /servers/{id}/revisions/{revision}/seed-files': { path: 'a.txt', base64: null },
  'POST /servers/{id}/revisions/{revision}/connections': {
    method: 'headers',
    identity: { name: 'Ann', role: 'member', tenant: 'acme' },
    headers: { 'X-Key': 'made-up' },
  },
  'PUT /servers/{id}/access-cases': { cases: [] },
  'POST /findings/{id}/comments': { text: 'Seen.' },
  'POST /servers/{id}/requests': { stage: 'sandbox' },
  'POST /servers/{id}/evidence': { title: 'Note', statement: 'Text.', rows: [] },
};

test('every route, as every role, as a token and as nobody', async () => {
  expect([...Object.keys(ACCESS), ...LINK_ROUTES].sort()).toEqual(Object.keys(OPERATIONS).sort());
  const { id } = await fleet.hosted({ tools: MALFORMED });
  const { live } = await fleet.get(id);
  const ids: Record<string, string> = {
    servers: id,
    snapshots: live.snapshot.id,
    runs: live.lastRun.id,
    findings: (await fleet.findings(id))[0].id,
    requests: (await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox' })).id,
    evidence: (await fleet.owner.call(`GET /servers/${id}/evidence`)).items[0].id,
  };
  const { token } = await fleet.admin.call('POST /tokens', { name: 'All', scopes: TOKEN_SCOPES });
  const callers = {
    o: (await person('owner')).attempt,
    V: fleet.viewer.attempt,
    O: fleet.owner.attempt,
    R: fleet.reviewer.attempt,
    A: fleet.admin.attempt,
    T: (route: string, body: unknown) => send(null, route, body, { authorization: `Bearer ${token}` }),
  };

  for (const [template, audience] of Object.entries(ACCESS)) {
    const route = template.replace('{id}', ids[template.split('/')[1]!] ?? 'unknown').replace('{revision}', 'live');
    const body = template.startsWith('GET') ? undefined : (OWNER_BODIES[template] ?? {});
    expect((await send(null, route, body)).status, `${template} as nobody`).toBe(401);
    for (const [letter, attempt] of Object.entries(callers)) {
      const { status } = await attempt(route, body);
      // This server has no approval and no dependency tree.
      const lacking = /\/(baseline|sbom)$/.test(template) ? 409 : /\/(unknown|demo)/.test(route) ? 404 : 200;
      const read = [template === 'GET /investigations' ? 400 : lacking];
      const expected = !audience.includes(letter) ? [403] : body ? [200, 201, 202, 204, 400, 404, 409] : read;
      expect(expected, `${template} as ${letter}`).toContain(status);
    }
  }
  for (const route of LINK_ROUTES) {
    const body = route.endsWith('previews')
      ? { token: 'guess' }
      : { token: 'guess', password: 'a long enough password' };
    expect((await send(null, route, body)).status).toBe(401);
  }
});

test('a foreign Host or Origin is refused before anything is done', async () => {
  const add = (headers: Record<string, string>) =>
    send(fleet.admin, 'POST /servers', { input: 'pypi:time-mcp' }, headers);
  const before = await db().server.count();
  for (const headers of [
    { host: 'rebound.example.test:3000' },
    { origin: 'https://other.example.test' },
    { origin: 'http://127.0.0.1:4000' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    expect((await add(headers)).status).toBe(403);
  }
  expect(await db().server.count()).toBe(before);
  expect((await add({ host: 'localhost:3000', origin: 'http://localhost:3000' })).status).toBe(201);
});

test.each([
  ['POST /servers', '{"input": "secret-text', /^400 The body is not valid JSON/],
  ['POST /servers', { input: 'pypi:x', nmae: 'typo' }, /^400.*nmae/],
  ['POST /servers', { input: 'pypi:x', name: 'a\0b' }, /^400 name: Remove the NUL/],
  ['POST /servers', { input: '{"other": 1}' }, /^400.*mcpServers/],
  ['POST /servers', { input: 'x'.repeat(3_000_000) }, /^413/],
  ['POST /servers', '['.repeat(500_000) + ']'.repeat(500_000), /^400/],
  ['GET /servers?stage=live', undefined, /^400 stage.*sandbox/],
  ['GET /servers?limit=100000', undefined, /^400 limit/],
  ['GET /findings?q=%00', undefined, /^400 q/],
  ['GET /servers/unknown', undefined, /^404 There is no such server/],
  ['GET /servers/%00', undefined, /^404 There is no such route/],
  ['DELETE /servers', undefined, /^405 This path takes GET, POST/],
])('bad input to %s gets a clear error (%#)', async (route, body, message) => {
  expect(await fleet.admin.refused(route, body)).toMatch(message);
});

test('OpenAPI describes every route from its schemas', async () => {
  expect((await send(null, 'GET /openapi.json')).status).toBe(401);
  const { paths } = await fleet.viewer.call('GET /openapi.json');
  const described = Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(described.sort()).toEqual(Object.keys(OPERATIONS).sort());
  expect(paths['/servers'].post.requestBody.content['application/json'].schema.required).toEqual(['input']);
  expect(paths['/findings'].get.parameters).toContainEqual(
    expect.objectContaining({ name: 'severity', schema: expect.objectContaining({ type: 'array' }) }),
  );
});
