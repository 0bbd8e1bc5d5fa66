import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { autoSuspend } from '@/lib/approvals/auto-suspend';
import { after, DAY, HOUR, MINUTE, moveClock, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { sweepTelemetry } from '@/lib/telemetry/sweep-telemetry';
import { adopt } from '@/test/gateway/through-gateway';
import { person, send } from '@/test/portal/caller';
import { drain, POISONED, rowOf } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { flushEvents, logEvent } from './writer';

const fleet = useFleet();

const MAPPING = {
  fields: {
    at: 'time',
    server: 'attributes.mcp.server',
    tool: 'attributes.mcp.tool',
    outcome: 'status',
    traceId: 'traceparent',
  },
  defaults: { redaction: 'none' },
  outcomes: { SUCCESS: 'ok', BLOCKED: 'denied' },
  syntheticIdentity: 'probe@example.test',
};

/** A pilot server behind another gateway, whose events have a shape of their own. */
async function behindEdge() {
  const { remote } = await fleet.hosted();
  const server = await adopt(fleet, remote.url);
  const source = await fleet.admin.call('POST /call-sources', { name: `Edge ${server.name}`, mapping: MAPPING });
  const { token } = await fleet.admin.call('POST /tokens', { name: 'Forwarder', scopes: ['telemetry'] });
  const event = (fields: object = {}) => ({
    ...{ id: randomUUID(), time: now().getTime() / 1000, status: 'SUCCESS', actor: 'user@example.test' },
    attributes: { 'mcp.server': server.name, 'mcp.tool': 'search' },
    ...fields,
  });
  const post = async (...events: unknown[]) =>
    (await send(null, `POST /call-sources/${source.id}/events`, { events }, { authorization: `Bearer ${token}` })).body;
  async function signals() {
    await sweepTelemetry();
    return (await fleet.findings(server.id, 'suite=telemetry&status=open'))
      .map(({ rule, severity }: any) => `${rule} ${severity}`)
      .sort();
  }
  return { ...server, source, event, post, signals };
}

test('another gateway’s events are mapped, stored once, given their approval, and kept free of payloads', async () => {
  const { id, event, post } = await behindEdge();
  const good = event({
    resource: '/private/plan.txt',
    destination: 'https://api.example.test/?q=words',
    arguments: 'words',
    tenant: '\0',
  });
  const bad = [
    event({ status: 'ODD' }),
    event({ time: 'soon' }),
    event({ attributes: { 'mcp.server': 'other' } }),
    'text',
  ];
  const receipt = await post(good, ...bad, good);
  expect(receipt).toMatchObject({ stored: 1, repeated: 1 });
  expect(receipt.refused.map(({ message }: any) => message.slice(0, 16))).toEqual([
    'outcome, read fr',
    'at, read from "t',
    'The inventory ha',
    'An event is a JS',
  ]);
  expect(await post(good)).toMatchObject({ stored: 0, repeated: 1 });
  await post(event({ time: after(now(), -DAY).toISOString() }), event({ actor: 'probe@example.test' }));

  const { approval, live, enforcement } = await fleet.get(id);
  const { items } = await fleet.owner.call(`GET /call-events?serverId=${id}`);
  expect(items).toMatchObject([
    {
      approvalId: approval.id,
      schemaHash: expect.stringMatching(/^sha256:/),
      destination: 'api.example.test',
      outcome: 'ok',
    },
    { approvalId: null, schemaHash: null },
  ]);
  expect([live.snapshot !== null, enforcement.by]).toEqual([true, 'own-gateway']);
  expect(JSON.stringify(items)).not.toMatch(/plan\.txt|words/);
  expect((await (await person('owner')).call('GET /call-events')).items).toEqual([]);

  // A call that the other gateway let through during a suspension had no approval.
  const times = [];
  for (const action of ['suspensions', 'reinstatements']) {
    moveClock(MINUTE);
    await fleet.reviewer.call(`POST /servers/${id}/${action}`, { reason: 'A test.' });
    times.push(after(now(), 1000).toISOString());
  }
  await post(...times.map((time) => event({ time })));
  const latest = await fleet.owner.call(`GET /call-events?serverId=${id}&limit=2`);
  expect(latest.items).toMatchObject([{ approvalId: approval.id }, { approvalId: null }]);
});

test('a marked call verifies audit logging only with every field, and real calls make the pilot’s record', async () => {
  const { id, event, post } = await behindEdge();
  const row = async (name: string) => rowOf(await fleet.decision(id, 'stage=limited-production'), name);
  const { traceparent, traceId } = await fleet.owner.call(`POST /servers/${id}/test-calls`);
  await post(event({ traceparent }));
  expect(await row('audit-logging')).toMatchObject({
    status: 'not-met',
    detail: expect.stringContaining('session id'),
  });
  await post(event({ traceparent, sessionId: 'chat-1', requestBytes: 10, responseBytes: '20' }));
  expect((await row('audit-logging')).status).toBe('met');

  logEvent({ kind: 'consent', outcome: 'ok', serverId: id, actor: 'user@example.test', at: after(now(), -HOUR) });
  await flushEvents();
  const found = await fleet.reviewer.call('GET /investigations?sessionId=chat-1');
  expect(found).toMatchObject({
    events: [{ traceId }, { traceId }],
    background: [{ kind: 'consent' }],
    chains: [{ calls: 2 }],
  });

  await post(...Array.from({ length: 120 }, () => event({ actor: 'probe@example.test' })));
  await post(event({ status: 'error', errorClass: 'unreachable', responseBytes: 0 }));
  moveClock(7 * DAY);
  expect((await row('pilot-record')).detail).toContain('2 of 100 calls');
  await post(...Array.from({ length: 98 }, () => event()));
  expect((await row('pilot-record')).status).toBe('met');
});

test('events become telemetry findings, which hold promotion, call for a roll-back and resolve', async () => {
  const { id, name, event, post, signals } = await behindEdge();
  await post(event());
  expect(await signals()).toEqual([]);
  await post(
    event({ status: 'BLOCKED', control: 'tenant' }),
    ...Array.from({ length: 12 }, () => event({ status: 'BLOCKED', control: 'schema' })),
  );
  expect(await signals()).toEqual(['telemetry.denied-call medium', 'telemetry.validation-failures medium']);
  const decision = () => fleet.decision(id, 'stage=limited-production');
  expect(rowOf(await decision(), 'pilot-record').detail).toContain('2 telemetry findings open');
  expect(await db().firingAlert.count({ where: { serverId: id } })).toBe(2);

  moveClock(8 * DAY);
  expect(await signals()).toEqual(['telemetry.missing-delivery medium']);
  await post();
  expect(await signals()).toEqual([]);

  await post(
    event({
      status: 'BLOCKED',
      control: 'destination-list',
      destination: 'db.example.test',
      attributes: { 'mcp.server': name },
    }),
  );
  expect((await signals()).join()).toMatch(/^telemetry.new-destination (high|critical)$/);
  expect((await decision()).verdict).toBe('roll-back');
});

test('removing a silent source resolves its finding in the next sweep', async () => {
  const { source, event, post, signals } = await behindEdge();
  await post(event());
  moveClock(2 * HOUR);
  expect(await signals()).toEqual(['telemetry.missing-delivery medium']);
  await fleet.admin.call(`DELETE /call-sources/${source.id}`);
  expect(await signals()).toEqual([]);
});

test('policy can suspend on a certain, critical finding, but only so many servers in a sweep', async () => {
  const servers = [await fleet.deployed(), await fleet.deployed()];
  for (const { change } of servers) await change(POISONED);
  await drain();
  const suspended = async () => (await autoSuspend(), db().server.count({ where: { stage: 'suspended' } }));
  const setConfidence = (confidence: string) =>
    db().finding.updateMany({ where: { severity: 'critical' }, data: { confidence } });
  await setConfidence('certain');
  expect(await suspended()).toBe(0);

  const { policy, version } = await fleet.admin.call('GET /policies/current');
  const autoSuspending = { ...policy, autoSuspend: { enabled: true, perSweep: 1 } };
  await fleet.admin.call('POST /policies', { policy: autoSuspending, basedOn: version, note: 'Opt in.' });
  await setConfidence('high');
  expect(await suspended()).toBe(0);
  await setConfidence('certain');
  expect([await suspended(), await suspended()]).toEqual([1, 1]);
  moveClock(61 * MINUTE);
  expect(await suspended()).toBe(2);
});
