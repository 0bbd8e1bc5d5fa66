import { Webhook } from 'standardwebhooks';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { recordApprovalExpiries } from '@/lib/approvals/watch-expiry';
import { noteFinding } from '@/lib/findings/move-finding';
import { DAY, HOUR, MINUTE, moveClock, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { startMailbox, startReceiver } from '@/test/alerts/receivers';
import { POISONED, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { claimChannels, serveChannel } from './deliver';
import { raiseAlert, resolveAlert } from './raise-alert';
import { runDelivery } from './run-delivery';
import { queueDigests } from './sources/digests';
import { catchUpOnFindings, forgetOldDeliveries } from './upkeep';

const fleet = useFleet();
afterEach(async () => {
  await db().alertChannel.deleteMany();
  await db().firingAlert.deleteMany();
});

const ROUTING_KEY = 'k'.repeat(32);
const reason = { reason: 'For the test.' };
let channels = 0;

const addChannel = (topics: string[], settings: object) =>
  fleet.admin.call('POST /alert-channels', { name: `Channel ${++channels}`, topics, settings });

async function receiverOf(kind: string, topics: string[], settings: object = {}) {
  const receiver = await startReceiver();
  const channel = await addChannel(topics, { kind, url: `${receiver.url}/secret-path`, ...settings });
  return Object.assign(receiver, { channel, bodies: () => receiver.taken.map(({ body }) => body) });
}

/** One round of three workers at once. */
async function deliver() {
  const worker = async () => Promise.all((await claimChannels()).map((lease) => serveChannel(lease)));
  await Promise.all([worker(), worker(), worker()]);
}

const raise = (key: string, title = key) => doWork(GATEHOUSE, (work) => raiseAlert(work, { key, title }));
const resolve = (key: string) => doWork(GATEHOUSE, (work) => resolveAlert(work, key));
const deliveries = async (query = '') => (await fleet.admin.call(`GET /alert-deliveries?${query}`)).items;

function plant(serverId: string, suite: string, severity: string) {
  return doWork(GATEHOUSE, async (work) => {
    const { liveId } = await work.tx.server.findUniqueOrThrow({ where: { id: serverId } });
    const finding = await work.tx.finding.create({
      data: {
        ...{ serverId, revisionId: liveId!, fingerprint: `${serverId}${suite}${severity}`, rule: `${suite}.made-up` },
        ...{ ruleVersion: 1, suite, subject: severity, severity, rank: 0, confidence: 'certain', status: 'open' },
        ...{ message: 'Seen.', evidence: '{}', evidenceDigest: 'digest', firstSeenAt: now(), openedAt: now() },
      },
    });
    await noteFinding(work, finding, 'opened');
    return finding;
  });
}

test('a critical finding on a deployed server pages once, stays firing, and resolves on repair', async () => {
  const pagerDuty = await receiverOf('pagerduty', ['critical'], { routingKey: ROUTING_KEY });
  const alertmanager = await receiverOf('alertmanager', ['critical']);
  await fleet.hosted({ tools: POISONED });
  const { id, change } = await fleet.deployed();
  expect(await deliveries()).toEqual([]);

  await change(POISONED);
  await fleet.audit(id);
  await catchUpOnFindings();
  await deliver();
  const criticals = await fleet.findings(id, 'severity=critical');
  const triggers = pagerDuty.bodies();
  expect(triggers.map(({ payload }) => payload.custom_details.finding.id).sort()).toEqual(
    criticals.map((finding: any) => finding.id).sort(),
  );
  expect(triggers[0]).toMatchObject({
    routing_key: ROUTING_KEY,
    event_action: 'trigger',
    payload: { severity: 'critical', source: (await fleet.get(id)).name },
  });

  const [first] = alertmanager.taken[0]!.body;
  expect(alertmanager.taken[0]!.path).toBe('/secret-path/api/v2/alerts');
  moveClock(2 * MINUTE);
  await deliver();
  const again = alertmanager.taken.at(-1)!.body.find(({ labels }: any) => labels.key === first.labels.key);
  expect(Date.parse(again.endsAt)).toBeGreaterThan(Date.parse(first.endsAt) + MINUTE);

  await change(TOOLS);
  await deliver();
  expect(pagerDuty.bodies().slice(triggers.length)).toEqual(
    expect.arrayContaining(
      triggers.map(({ dedup_key }) => ({ routing_key: ROUTING_KEY, dedup_key, event_action: 'resolve' })),
    ),
  );
  expect(pagerDuty.taken).toHaveLength(2 * triggers.length);
  const last = alertmanager
    .bodies()
    .flat()
    .findLast(({ labels }) => labels.key === first.labels.key);
  expect(last.labels).toEqual(first.labels);
  expect(Date.parse(last.endsAt)).toBeLessThanOrEqual(now().getTime());
});

test('finding alerts follow adoption, triage, suspension and retirement, and their topics', async () => {
  const { id } = await fleet.hosted();
  const hook = await receiverOf('webhook', ['critical', 'telemetry']);
  const news = async () => {
    await deliver();
    return hook.taken.splice(0).map(({ body: { type, data } }) => `${type} ${data.topics} ${data.severity}`);
  };
  const finding = await plant(id, 'runtime', 'critical');
  expect(await news()).toEqual([]);
  await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage: 'pilot', ...reason });
  expect(await news()).toEqual(['finding.firing critical critical']);
  await fleet.reviewer.call(`POST /findings/${finding.id}/false-positives`, {
    ...reason,
    evidenceDigest: finding.evidenceDigest,
  });
  expect(await news()).toEqual(['finding.resolved critical critical']);

  await plant(id, 'synthetic', 'medium');
  await plant(id, 'synthetic', 'high');
  await plant(id, 'telemetry', 'low');
  await plant(id, 'telemetry', 'critical');
  const firing = ['critical,telemetry critical', 'telemetry medium', 'telemetry high', 'telemetry low'];
  expect(await news()).toEqual(firing.map((one) => `finding.firing ${one}`));
  await fleet.reviewer.call(`POST /servers/${id}/suspensions`, reason);
  expect(await news()).toEqual([]);
  await doWork(GATEHOUSE, async ({ tx, record }) => {
    await tx.server.update({ where: { id }, data: { stage: 'pilot', suspendedFrom: null } });
    record('server.reinstated', id, { stage: 'pilot', ...reason });
  });
  expect(await news()).toEqual([`finding.firing ${firing[0]}`]);
  await fleet.reviewer.call(`POST /servers/${id}/retirements`, reason);
  expect((await news()).sort()).toEqual(firing.map((one) => `finding.resolved ${one}`).sort());
});

test('a receiver that is down for a while gets everything once and in order', async () => {
  const hook = await receiverOf('webhook', ['operations']);
  hook.answer = 'drop';
  const undone = doWork(GATEHOUSE, async (work) => {
    await raiseAlert(work, { key: 'undone', title: 'undone' });
    throw new Error('Rolled back.');
  });
  await expect(undone).rejects.toThrow('Rolled back.');
  await Promise.all([raise('a'), raise('a'), raise('a')]);
  await Promise.all([resolve('a'), resolve('a'), resolve('never raised')]);
  await raise('b');
  await raise('a');
  for (const answer of ['drop', 503, 404] as const) {
    hook.answer = answer;
    await deliver();
    moveClock(10 * MINUTE);
  }
  Object.assign(hook, { answer: 429, headers: { 'retry-after': '1800' } });
  await deliver();
  hook.answer = 200;
  moveClock(20 * MINUTE);
  await deliver();
  expect(hook.seen).toHaveLength(4);
  expect(new Set(hook.seen.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
  expect((await deliveries('status=pending')).at(-1)).toMatchObject({
    attempts: 4,
    problem: expect.stringMatching(/429/),
  });

  // A worker that is killed keeps its lease until that runs out.
  moveClock(11 * MINUTE);
  expect(await claimChannels()).toHaveLength(1);
  await deliver();
  expect(hook.taken).toEqual([]);
  moveClock(MINUTE);
  await deliver();
  expect(hook.bodies().map(({ type, data }) => `${data.title} ${type}`)).toEqual([
    'a operations.firing',
    'a operations.resolved',
    'b operations.firing',
    'a operations.firing',
  ]);
});

test('a running worker delivers past a receiver that hangs, and keeps text as text', async () => {
  const stuck = await receiverOf('webhook', ['operations']);
  const slack = await receiverOf('slack', ['operations']);
  stuck.answer = 'hang';
  const stop = new AbortController();
  const running = runDelivery(stop.signal);
  await raise('first', '<!channel> & *co*\r\nBcc: x\u202e\0');
  await vi.waitFor(() => expect([stuck.seen.length, slack.taken.length]).toEqual([1, 1]), 10_000);
  await raise('second');
  await vi.waitFor(() => expect(slack.taken).toHaveLength(2), 10_000);
  expect((await deliveries(`channelId=${stuck.channel.id}`)).map(({ attempts }: any) => attempts)).toEqual([0, 0]);
  stop.abort();
  stuck.dropConnections();
  await running;

  const [{ text, blocks }] = slack.bodies();
  expect(text).toMatch(/^&lt;!channel&gt; &amp; \*co\* Bcc: x[^\p{C}<>]+$/u);
  expect(blocks[0].text).toMatchObject({ type: 'plain_text', text });
});

test('a refused message can be retried, but not past a later one', async () => {
  await raise('a');
  await raise('b');
  const hook = await receiverOf('webhook', ['operations']);
  hook.answer = 400;
  await deliver();
  const failed = await deliveries('status=failed');
  const retryOf = (title: string) =>
    `POST /alert-deliveries/${failed.find((one: any) => one.title === title).id}/retries`;
  hook.answer = 200;
  await resolve('a');
  expect(await fleet.admin.refused(retryOf('a'))).toMatch(/^409 A later message/);
  await fleet.admin.call(retryOf('b'));
  await fleet.admin.call(`PATCH /alert-channels/${hook.channel.id}`, { enabled: false });
  await deliver();
  expect(hook.taken).toEqual([]);
  await fleet.admin.call(`PATCH /alert-channels/${hook.channel.id}`, { enabled: true });
  await deliver();
  expect(hook.bodies().map(({ data }) => data.title)).toEqual(['b', 'a']);
  expect(await fleet.admin.refused(retryOf('b'))).toMatch(/^409.*delivered already/);
  moveClock(31 * DAY);
  await forgetOldDeliveries();
  expect(await deliveries()).toMatchObject([{ title: 'b' }]);
});

test('stage changes are signed, and carry what a gateway enforces', async () => {
  const hook = await receiverOf('webhook', ['stages']);
  const { id, approval } = await fleet.deployed();
  await fleet.reviewer.call(`POST /servers/${id}/suspensions`, reason);
  await fleet.reviewer.call(`POST /servers/${id}/reinstatements`, reason);
  await fleet.reviewer.call(`POST /servers/${id}/rollbacks`, { to: 'fewer-tools', withhold: ['search'], ...reason });
  moveClock(400 * DAY);
  await recordApprovalExpiries();
  await fleet.reviewer.call(`POST /servers/${id}/rejections`, reason);
  await fleet.reviewer.call(`POST /servers/${id}/retirements`, reason);
  await deliver();

  const verifier = new Webhook(hook.channel.signingSecret);
  const sent = hook.taken.map(({ raw, headers }) => verifier.verify(raw, headers) as any);
  expect(sent.map(({ type, data }) => `${type} ${data.stage} ${data.serves}`)).toEqual([
    'stage.approved sandbox true',
    'stage.suspended suspended false',
    'stage.reinstated sandbox true',
    'stage.rolled-back sandbox true',
    'stage.expired sandbox false',
    'stage.rejected rejected false',
    'stage.retired retired false',
  ]);
  expect(sent[0].data.approval).toMatchObject({
    id: approval.id,
    expiresAt: approval.expiresAt,
    snapshotDigest: (await fleet.get(id)).live.snapshot.digest,
    allowedTools: expect.arrayContaining([{ name: 'search', hash: expect.stringMatching(/[\da-f]{64}$/) }]),
    audience: { everyone: false, people: [{ email: fleet.owner.email }] },
  });
  expect(sent[1].data.approval).toBeNull();
  expect(sent[3].data.approval.allowedTools.map(({ name }: any) => name)).not.toContain('search');
  expect(() => verifier.verify(`${hook.taken[0]!.raw} `, hook.taken[0]!.headers)).toThrow();
});

test('reviewers are mailed a new request at once, and one digest a day', async () => {
  const { mails, settings } = await startMailbox('made-up password');
  await addChannel(['notices'], settings);
  const { id } = await fleet.hosted();
  await fleet.owner.call(`POST /servers/${id}/requests`, { stage: 'sandbox' });
  const queued = async () => (await deliveries('status=pending')).map(({ recipient }: any) => recipient).sort();
  const reviewers = [fleet.admin, fleet.reviewer, fleet.second].map(({ email }) => email).sort();
  expect(await queued()).toEqual(reviewers);
  await deliver();
  expect(mails[0]!.raw).toMatch(/Subject: \[Gatehouse\] \S+ awaits your review: sandbox/);

  await Promise.all([queueDigests(), queueDigests()]);
  moveClock(23 * HOUR);
  await queueDigests();
  await deliver();
  const digests = mails.slice(3).filter(({ to }) => to[0] === fleet.reviewer.email);
  expect(digests).toHaveLength(1);
  expect(digests[0]!.raw).toContain('Owner requests sandbox.');
  moveClock(2 * HOUR);
  await queueDigests();
  expect(await queued()).toEqual(expect.arrayContaining(reviewers));
});

test('a test says what went wrong, the guard applies when sending, and no secret is read back', async () => {
  const pagerDuty = await receiverOf('pagerduty', ['critical'], { routingKey: ROUTING_KEY });
  const hook = await receiverOf('webhook', ['stages']);
  const { mails, settings } = await startMailbox('made-up password');
  const email = await addChannel(['critical'], { ...settings, to: ['oncall@example.test'] });
  const wrong = await addChannel(['notices'], { ...settings, password: 'made-up typo' });
  const strict = await addChannel(['notices'], { ...settings, security: 'starttls' });
  const problemOf = async ({ id }: { id: string }) =>
    (await fleet.admin.call(`POST /alert-channels/${id}/tests`)).problem;

  expect([await problemOf(pagerDuty.channel), await problemOf(email)]).toEqual([null, null]);
  expect(mails).toMatchObject([{ to: ['oncall@example.test'] }]);
  expect(await problemOf(wrong)).toMatch(/refused the sign-in/);
  expect(await problemOf(strict)).toMatch(/did not start TLS/);
  moveClock(2 * MINUTE);
  await deliver();
  expect(pagerDuty.bodies().map(({ event_action }) => event_action)).toEqual(['trigger', 'resolve']);
  Object.assign(hook, { answer: 307, headers: { location: pagerDuty.url } });
  expect(await problemOf(hook.channel)).toMatch(/Redirects are not followed/);

  await fleet.admin.call('PATCH /settings', { allowedRanges: [] });
  onTestFinished(() => fleet.admin.call('PATCH /settings', { allowedRanges: ['127.0.0.0/8'] }));
  for (const channel of [pagerDuty.channel, email]) expect(await problemOf(channel)).toMatch(/not in an allowed range/);
  await expect(addChannel(['critical'], { kind: 'slack', url: hook.url })).rejects.toThrow(/not in an allowed range/);
  expect([pagerDuty.seen.length, mails.length]).toEqual([2, 1]);

  const routes = ['GET /alert-channels', 'GET /alert-deliveries', 'GET /events'];
  const readable = JSON.stringify(await Promise.all(routes.map((route) => fleet.admin.call(route))));
  const stored = (await db().alertChannel.findMany()).map(({ ciphertext }) => Buffer.from(ciphertext)).join();
  for (const secret of [ROUTING_KEY, 'secret-path', 'made-up password', 'made-up typo', hook.channel.signingSecret]) {
    expect(readable + stored).not.toContain(secret);
  }
});

const MAIL = { kind: 'email', host: 'smtp.example.test', from: 'gatehouse@example.test' };

test.each([
  [['stages'], { kind: 'pagerduty', routingKey: ROUTING_KEY, url: 'https://pager.example.test' }, /cannot take “Stage/],
  [['critical'], { kind: 'pagerduty', routingKey: 'short', url: 'https://pager.example.test' }, /32-character/],
  [['critical'], { kind: 'slack', url: 'http://chat.example.test/hook' }, /in the clear. Use https/],
  [['critical'], { kind: 'webhook', url: 'hooks.example.test' }, /http or https address/],
  [['critical'], { kind: 'webhook', url: 'https://hooks.example.test', secret: 'plain' }, /whsec_/],
  [['critical'], MAIL, /at least one recipient/],
  [['notices'], { ...MAIL, host: 'smtp.example.test:587' }, /the host alone/],
  [['notices'], { ...MAIL, security: 'none', username: 'me', password: 'x' }, /Use STARTTLS or TLS/],
  [[], MAIL, /at least one topic/],
])('a channel that cannot work is refused (%#)', async (topics, settings, message) => {
  await expect(addChannel(topics, settings)).rejects.toThrow(message);
  expect(await db().alertChannel.count()).toBe(0);
});
