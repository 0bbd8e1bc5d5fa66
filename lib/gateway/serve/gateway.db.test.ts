import { request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY, moveClock } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { POISON } from '@/test/fixtures/snapshots';
import { connect, editRules } from '@/test/gateway/through-gateway';
import { UPSTREAM_TOOLS } from '@/test/gateway/upstream';
import { tokenOf, useGateway } from '@/test/gateway/use-gateway';
import { drain } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { Ledger } from '../limits/ledger';

const fleet = useFleet();
const gateway = useGateway(fleet);
const ERAS = ['legacy', 'modern'] as const;
const NAMES = UPSTREAM_TOOLS.map(({ name }) => name);
const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

test.each(ERAS)('clients of both eras list, call, stream, answer and cancel on a %s server', async (era) => {
  const server = await gateway.served(era);
  for (const [turn, clientEra] of ERAS.entries()) {
    const client = await server.client(clientEra);
    expect(await client.toolNames()).toEqual(NAMES);
    expect(client.getInstructions()).toBe('A test server.');
    expect(await client.say('echo', { text: 'Grüße', region: 'süd' })).toBe('Grüße');
    expect((await client.getPrompt({ name: 'hello' })).messages).toHaveLength(1);
    expect((await client.readResource({ uri: 'test://notes' })).contents).toMatchObject([{ text: 'Notes.' }]);

    const steps: number[] = [];
    await client.say('count', {}, { onprogress: ({ progress }: any) => steps.push(progress) });
    expect(steps).toEqual([1, 2]);
    expect(await client.say('greet')).toBe('Hello, person.');

    const updated: string[] = [];
    client.setNotificationHandler('notifications/resources/updated', ({ params }) => void updated.push(params.uri));
    if (clientEra === 'legacy') await client.subscribeResource({ uri: 'test://notes' });
    else await client.listen({ resourceSubscriptions: ['test://notes'] });
    await soon(() => (server.upstream.touchResource('test://notes'), expect(updated).toContain('test://notes')));

    const stop = new AbortController();
    const waiting = client.say('wait', {}, { signal: stop.signal });
    await soon(() => expect(server.upstream.calls.at(-1)?.params.name).toBe('wait'));
    stop.abort();
    await waiting;
    await soon(() => expect(server.upstream.cancelled).toBe(turn + 1));
  }

  const asked = async () => Promise.all(ERAS.map(async (one) => (await server.client(one)).say('ponder')));
  expect(await asked()).not.toContain('Hello, model.');
  await editRules(fleet, server, { clientFeatures: ['sampling'] });
  expect(await asked()).toEqual(['Hello, model.', 'Hello, model.']);
});

test('a call leaves one event with every field, passes its trace on, and keeps payload and token to itself', async () => {
  const server = await gateway.served();
  const { traceparent, traceId } = await fleet.owner.call(`POST /servers/${server.id}/test-calls`);
  await fleet.reviewer.call(`PUT /servers/${server.id}/shared-credential`, {
    method: 'values',
    values: [{ location: 'headers', name: 'Authorization', value: 'Bearer upstream-fixture-key' }],
  });
  const client = await server.client('legacy');
  await client.callTool({ name: 'echo', arguments: { text: 'private words' }, _meta: { traceparent, user: 'admin' } });

  const [{ headers, params }] = server.upstream.calls as [any];
  expect(headers.authorization).toBe('Bearer upstream-fixture-key');
  expect([headers.traceparent, params._meta.traceparent]).toEqual([
    expect.stringContaining(traceId),
    headers.traceparent,
  ]);
  expect(params._meta.user).toBeUndefined();
  expect(JSON.stringify(server.upstream.calls)).not.toContain(server.token);

  const calls = (await server.events()).filter(({ kind }) => kind === 'call');
  const { approval } = await fleet.get(server.id);
  expect(calls).toMatchObject([
    {
      traceId,
      actor: fleet.owner.email,
      tool: 'echo',
      outcome: 'ok',
      credential: 'shared',
      approvalId: approval.id,
      records: 1,
    },
  ]);
  expect(JSON.stringify(calls, (_, value) => (typeof value === 'bigint' ? 0 : value))).not.toMatch(
    /private words|gatehouse_gw_|fixture-key/,
  );
  expect((await fleet.owner.call(`GET /servers/${server.id}/test-calls`)).items).toMatchObject([
    { status: 'verified' },
  ]);
  const { chains } = await fleet.reviewer.call(`GET /investigations?sessionId=${calls[0]!.sessionId}`);
  expect(chains).toMatchObject([{ token: 'Laptop', credential: 'shared', approval: { approvers: ['Reviewer'] } }]);
});

test('strangers, outsiders and other people’s sessions get nothing, and bad requests are refused', async () => {
  const { url, token, upstream, client } = await gateway.served();
  await expect(connect(url, null, 'legacy')).rejects.toThrow(/401|token/);
  await expect(connect(url, await tokenOf(fleet.viewer), 'legacy')).rejects.toThrow('not in the audience');
  await expect(connect(`${gateway.url}/mcp/unknown`, token, 'legacy')).rejects.toThrow('No approved server');

  const session = { 'mcp-session-id': (await client('legacy')).transport!.sessionId! };
  const status = (body: string, more = {}) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...session, ...more };
      request(url, { method: 'POST', headers }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(body);
    });
  const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
  expect(await status(ping)).toBe(200);
  expect(await status(ping, { host: 'rebound.example.test' })).toBe(403);
  expect(await status(ping, { origin: 'https://page.example.test' })).toBe(403);
  expect(await status(ping, { 'content-type': 'text/plain' })).toBe(415);
  for (const body of ['{', `[${ping}]`, '{"a":'.repeat(5000) + '1' + '}'.repeat(5000)])
    expect(await status(body)).toBe(400);
  expect(await status(' '.repeat(5_000_000))).toBe(413);

  await db().approval.updateMany({ data: { admits: { everyone: true, groups: [], people: [], workloads: [] } } });
  moveClock(5000);
  expect(await status(ping, { authorization: `Bearer ${await tokenOf(fleet.viewer)}` })).toBe(404);
  expect(upstream.calls).toEqual([]);
});

test.each(ERAS)(
  'a changed or new tool of a %s server is withheld, the others work, and an audit follows',
  async (era) => {
    const { id, upstream, client: open } = await gateway.served(era);
    await drain();
    const client = await open();
    await client.say('echo');
    const [echo, count, ...rest] = UPSTREAM_TOOLS;
    upstream.tools = [echo, { ...count, description: `Counts. ${POISON}` }, ...rest, { ...echo, name: 'extra' }];
    moveClock(5000);
    expect([await client.say('count'), await client.say('extra'), await client.say('echo')]).toEqual([
      '[definition]',
      '[tool-list]',
      'Done.',
    ]);
    expect(await client.toolNames()).toEqual(NAMES.filter((name) => name !== 'count'));
    await soon(async () => (await drain(), expect((await fleet.get(id)).changed).toBe(true)));
  },
);

test('suspension ends a call in flight, and expiry and an unwritable log deny the next', async () => {
  const server = await gateway.served('legacy');
  await drain();
  const client = await server.client('legacy');
  const waiting = client.say('wait');
  await soon(() => expect(server.upstream.calls).toHaveLength(1));
  await fleet.reviewer.call(`POST /servers/${server.id}/suspensions`, { reason: 'A test.' });
  moveClock(5000);
  expect([await waiting, await client.say('echo')]).toEqual(['[approval]', '[approval]']);

  await db().server.update({ where: { id: server.id }, data: { stage: 'pilot' } });
  moveClock(5000);
  expect(await client.say('echo')).toBe('Done.');
  for (const table of ['CallEvent', 'GatewayRuleSet']) {
    await db().$executeRawUnsafe(`ALTER TABLE "${table}" RENAME TO "Away"`);
    moveClock(5000);
    const said = await client.say('echo');
    await db().$executeRawUnsafe(`ALTER TABLE "Away" RENAME TO "${table}"`);
    expect(said).toBe('[unavailable]');
  }
  moveClock(31 * DAY);
  expect(await client.say('echo')).toBe('[approval]');
  expect(server.upstream.calls).toHaveLength(2);
  expect((await server.events()).map(({ outcome, control }) => control ?? outcome)).toEqual([
    'approval',
    'approval',
    'ok',
    'unavailable',
    'approval',
  ]);
});

test('an approval is for one payload, once, for a while, and never one’s own', async () => {
  const { upstream, client: open, events } = await gateway.served();
  const client = await open();
  const remove = (page_id: string) => client.say('delete_page', { page_id });
  async function approve(page_id: string) {
    const { data } = await client.callTool({ name: 'delete_page', arguments: { page_id } }).catch((error) => error);
    const held = await fleet.reviewer.call(`GET /held-calls/${data.heldCallId}`);
    expect(held.content.resources).toEqual([{ argument: 'page_id', value: page_id }]);
    const route = `POST /held-calls/${held.id}/decisions`;
    expect(await fleet.owner.refused(route, { status: 'approved', payloadHash: held.payloadHash })).toMatch(/^403/);
    expect(await fleet.reviewer.refused(route, { status: 'approved', payloadHash: 'other' })).toMatch(/^409/);
    await fleet.reviewer.call(route, { status: 'approved', payloadHash: held.payloadHash });
    return held.id;
  }

  const heldCallId = await approve('draft-7');
  const stored = await db().heldPayload.findUniqueOrThrow({ where: { heldCallId } });
  expect(Buffer.from(stored.ciphertext).toString('latin1')).not.toContain('draft-7');
  expect(await remove('home')).toBe('[human-approval]');
  expect((await Promise.all([1, 2, 3].map(() => remove('draft-7')))).sort()).toEqual([
    'Done.',
    '[human-approval]',
    '[human-approval]',
  ]);
  await approve('draft-8');
  moveClock(31 * 60_000);
  expect(await remove('draft-8')).toBe('[human-approval]');
  expect(upstream.calls.map(({ params }) => params.arguments)).toEqual([{ page_id: 'draft-7' }]);
  expect((await events()).filter(({ outcome }) => outcome === 'ok')).toMatchObject([{ heldCallId }]);
});

test('results and errors are blocked or flagged by policy, and a server cannot pose as the gateway', async () => {
  const server = await gateway.served();
  const client = await server.client();
  expect(await client.say('echo', { text: POISON })).toBe('[result-instructions]');
  expect(await client.say('fail', { code: -32000, text: POISON })).toBe('[result-instructions]');
  expect(await client.say('fail', { code: -31403 })).toBe('[-32603]');
  await editRules(fleet, server, { results: { instructions: 'flag', secrets: 'block' } });
  expect(await client.say('echo', { text: POISON })).toBe(POISON);
  expect((await server.events()).map(({ redaction }) => redaction)).toEqual(['blocked', 'blocked', 'none', 'flagged']);
});

test('a limit holds for calls that race, and for processes that share only the database', async () => {
  const server = await gateway.served();
  await editRules(fleet, server, { limits: { callsPerMinute: 5 } });
  const client = await server.client();
  const said = await Promise.all(Array.from({ length: 12 }, () => client.say('echo')));
  expect(said.filter((one) => one === 'Done.')).toHaveLength(5);

  const processes = [new Ledger(), new Ledger(), new Ledger()];
  onTestFinished(async () => void (await Promise.all(processes.map((one) => one.close()))));
  const entry = {
    subject: 'racer',
    serverId: server.id,
    reads: [],
    charges: [{ name: 'rate', amount: 1, max: 20, seconds: 60 }],
  };
  const verdicts = await Promise.all(Array.from({ length: 60 }, (_, turn) => processes[turn % 3]!.settle(entry)));
  expect(verdicts.filter(({ over }) => !over)).toHaveLength(20);
});
