import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { answerScrape } from '@/lib/metrics/answer-scrape';
import { DAY, HOUR, MINUTE, moveClock, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { beat } from '@/lib/runs/heartbeat';
import { finishSweeps } from '@/lib/runs/sweeps';
import { later, MALFORMED, POISONED, TOOLS } from '@/test/portal/fleet';
import { useFleet } from '@/test/portal/use-fleet';
import { recordToday } from './history';

const fleet = useFleet();
const posture = (query = '') => fleet.viewer.call(`GET /posture?${query}`);
const signals = ({ passRate, criticalOpen, mttrHours, coverage }: any) => [passRate, criticalOpen, mttrHours, coverage];

async function everyPage(route: string) {
  const items = [];
  for (let cursor = ''; ;) {
    const page = await fleet.viewer.call(`${route}&limit=4&cursor=${cursor}`);
    items.push(...page.items);
    if (!page.nextCursor) return (expect(new Set(items.map(({ id }) => id)).size).toBe(page.total), items);
    cursor = encodeURIComponent(page.nextCursor);
  }
}

test('no data reads as no data, and intake stands in until something is deployed', async () => {
  expect(signals(await posture()).map(({ value, met }) => [value, met])).toEqual(Array(4).fill([null, null]));
  const { id } = await fleet.hosted();
  expect(await posture()).toMatchObject({ intakeOnly: true, stages: ['intake'], coverage: { value: 1 } });
  await fleet.hosted({ tools: POISONED });
  await fleet.approve(id, 'sandbox');
  expect(await posture()).toMatchObject({ intakeOnly: false, criticalOpen: { value: 0 }, coverage: { servers: 1 } });
});

test('a silent scheduler shows', async () => {
  await beat();
  expect((await posture()).scheduler.running).toBe(true);
  moveClock(3 * MINUTE);
  expect((await posture()).scheduler.running).toBe(false);
});

test('an old finding that is repaired today counts in today’s window, and the trend keeps the bad days', async () => {
  await later(DAY - (now().getTime() % DAY) + HOUR);
  const { change } = await fleet.deployed();
  await change(POISONED);
  await later(39 * DAY);
  await recordToday();
  await later(DAY);
  await change(TOOLS);

  const { mttrHours, trend } = await posture('days=2');
  expect(mttrHours).toMatchObject({ value: expect.closeTo(40 * 24, 1), met: false, repairs: 2 });
  expect(trend).toMatchObject([
    { criticalOpen: 1, passRate: 14 / 16, coverage: 1, mttrHours: null },
    { criticalOpen: 0, passRate: 1, coverage: 1, mttrHours: mttrHours.value },
  ]);
  expect((await posture('days=2&suite=drift')).trend[0]).toMatchObject({ criticalOpen: 0, passRate: 2 / 3 });
  await later(2 * DAY);
  expect((await posture('days=2')).mttrHours.value).toBeNull();
});

test('each number agrees with its list under every filter, and with what is kept for the trend', async () => {
  await later(31 * DAY);
  const [repaired, poisoned, malformed, down] = [
    await fleet.deployed(),
    await fleet.deployed(),
    await fleet.deployed(),
    await fleet.deployed(),
  ];
  await fleet.admin.call(`PATCH /servers/${poisoned.id}`, { ownerId: null });
  await fleet.hosted({ tools: POISONED });
  const listed = await fleet.hosted({ tools: MALFORMED });
  await db().server.update({ where: { id: listed.id }, data: { listed: true } });
  await Promise.all([repaired.change(POISONED), poisoned.change(POISONED), malformed.change(MALFORMED)]);
  down.remote.setDown(true);
  repaired.remote.setTools(TOOLS);
  await later(HOUR);
  expect((await posture()).coverage.value).toBe(1);
  await later(1.5 * HOUR);
  expect(signals(await posture()).map(({ met }) => met)).toEqual([false, false, true, false]);

  expect(await posture()).toMatchObject({ stages: expect.arrayContaining(['listed']), coverage: { servers: 5 } });
  for (const sort of ['severity', 'opened', '-opened', 'due']) {
    const { items } = await fleet.viewer.call(`GET /findings?stage=sandbox&sort=${sort}`);
    expect(await everyPage(`GET /findings?stage=sandbox&sort=${sort}`)).toEqual(items);
  }

  const filters = [
    '',
    `ownerId=${fleet.owner.id}`,
    'ownerId=none',
    'suite=drift',
    'stage=intake,sandbox',
    `serverId=${down.id}`,
  ];
  const seen = [];
  for (const filter of filters) {
    const { passRate, criticalOpen, mttrHours, coverage, stages, trend } = await posture(filter);
    const query = `${filter}&stage=${stages}`;
    expect(await everyPage(`GET /results?${query}&counted=passed`)).toHaveLength(passRate.passed);
    expect(await everyPage(`GET /results?${query}&counted=failed`)).toHaveLength(passRate.failed);
    if (!filter) expect(await everyPage(`GET /results?${query}`)).toHaveLength(passRate.passed + passRate.failed);
    expect(await everyPage(`GET /findings?${query}&severity=critical&status=open,acknowledged`)).toHaveLength(
      criticalOpen.value,
    );
    expect(await everyPage(`GET /repairs?${query}`)).toHaveLength(mttrHours.repairs);
    expect(await everyPage(`GET /servers?${query}&covered=true`)).toHaveLength(coverage.covered);
    expect(await everyPage(`GET /servers?${query}&covered=false`)).toHaveLength(coverage.servers - coverage.covered);
    seen.push(trend.at(-1));
  }
  await recordToday();
  moveClock(DAY);
  expect(await Promise.all(filters.map(async (filter) => (await posture(filter)).trend.at(-2)))).toEqual(seen);
});

test('a repair stays under the stage of its time, whatever becomes of the server', async () => {
  const { id, change } = await fleet.hosted({ tools: POISONED });
  await change(TOOLS);
  await fleet.approve(id, 'sandbox');
  expect((await posture(`serverId=${id}`)).mttrHours.repairs).toBe(0);
  await change(POISONED);
  await fleet.reviewer.call(`POST /servers/${id}/suspensions`, { reason: 'Poisoned.' });
  await change(TOOLS);
  expect((await posture(`serverId=${id}&stage=sandbox`)).mttrHours.repairs).toBe(2);
});

test('metrics need a token, count the findings of each run, and have all that the shipped rules and charts ask for', async () => {
  const token = 'a-made-up-metrics-token';
  vi.stubEnv('GATEHOUSE_METRICS_TOKEN', token);
  const scrape = (bearer: string) =>
    answerScrape(
      new Request('http://gatehouse.example.test/metrics', { headers: { authorization: `Bearer ${bearer}` } }),
    );
  const metrics = async () => (await scrape(token)).text();
  const own = await fleet.viewer.call('POST /tokens', { name: 'Prometheus', scopes: ['read'] });
  expect((await Promise.all(['', 'wrong', own.token].map(scrape))).map(({ status }) => status)).toEqual([
    401, 401, 200,
  ]);
  expect(await metrics()).not.toContain('mcp_audit_pass_ratio');

  const { id, remote, change } = await fleet.deployed({}, { name: 'a "b" \\ c' });
  const series = 'mcp_audit_findings_total{suite="poisoning",server="a \\"b\\" \\\\ c",severity="critical"}';
  await change(POISONED);
  await later(HOUR);
  await finishSweeps();
  const text = await metrics();
  expect(text).toContain(`${series} 2\n`);
  expect(text).toContain(`mcp_audit_pass_ratio ${(await posture()).passRate.value}\n`);

  remote.setDown(true);
  await fleet.audit(id);
  remote.setDown(false);
  await change(TOOLS);
  expect(await metrics()).toContain(`${series} 2\n`);
  const offered = `${text}${await metrics()}`;
  for (const file of ['alert-rules.yml', 'grafana-dashboard.json']) {
    const asked = readFileSync(`deploy/monitoring/${file}`, 'utf8').match(/mcp_audit_\w+/g)!;
    expect(asked.filter((name) => !offered.includes(`# TYPE ${name} `))).toEqual([]);
  }
});
