// Follows one critical finding through a real Prometheus and a real Alertmanager, all on loopback.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { freePort } from '@/cli/launcher/ports';
import { eventually, findOnPath, startChild } from '@/cli/launcher/processes';
import { config } from '@/lib/platform/config';
import { startWorkerProcess } from '@/test/launcher/worker-process';
import { POISONED, TOOLS } from '@/test/portal/fleet';
import { startPortal, withInstallation, type Defer } from './installation';

const SHIPPED = join(CHECKOUT, 'deploy/monitoring');
const ALERTS = ['GatehouseCriticalFinding', 'GatehouseCriticalFindingsOpen'];

/** Gives its address. JSON is YAML too. */
async function serve(
  names: string[],
  settings: object,
  flags: (folder: string) => string[],
  defer: Defer,
): Promise<string> {
  const program = names.map((name) => findOnPath(name)).find(Boolean);
  if (!program) throw new Error(`Install ${names[0]} first.`);
  const folder = join(config().dataDir, names[0] ?? '');
  const address = `127.0.0.1:${await freePort()}`;
  writeFileSync(`${folder}.yml`, JSON.stringify(settings));
  defer(startChild(program, [`--config.file=${folder}.yml`, `--web.listen-address=${address}`, ...flags(folder)]).stop);
  return address;
}

async function step(what: string, check: () => Promise<boolean>): Promise<void> {
  if (!(await eventually(() => check().catch(() => false), 180_000))) throw new Error(`Never seen: ${what}`);
  console.log(`ok  ${what}`);
}

await withInstallation(async ({ fleet, defer }) => {
  const credentials = (process.env.GATEHOUSE_METRICS_TOKEN = randomBytes(24).toString('hex'));
  const portal = new URL(await startPortal(defer)).host;
  const alertmanager = await serve(
    ['prometheus-alertmanager', 'alertmanager'],
    { route: { receiver: 'nobody' }, receivers: [{ name: 'nobody' }] },
    (folder) => [`--storage.path=${folder}`, '--cluster.listen-address='],
    defer,
  );
  const prometheus = await serve(
    ['prometheus'],
    {
      global: { scrape_interval: '2s', evaluation_interval: '2s' },
      rule_files: [join(SHIPPED, 'alert-rules.yml')],
      alerting: { alertmanagers: [{ static_configs: [{ targets: [alertmanager] }] }] },
      scrape_configs: [
        { job_name: 'gatehouse', authorization: { credentials }, static_configs: [{ targets: [portal] }] },
      ],
    },
    (folder) => [`--storage.tsdb.path=${folder}`],
    defer,
  );
  async function firing(): Promise<string[]> {
    const alerts = await (await fetch(`http://${alertmanager}/api/v2/alerts`)).json();
    return ALERTS.filter((name) =>
      alerts.some(({ labels }: { labels: { alertname: string } }) => labels.alertname === name),
    );
  }
  async function hasData(query: string): Promise<boolean> {
    const reply = await fetch(`http://${prometheus}/api/v1/query?${new URLSearchParams({ query })}`);
    return (await reply.json()).data.result.length > 0;
  }

  const settings = { kind: 'alertmanager', url: `http://${alertmanager}` };
  await fleet.admin.call('POST /alert-channels', { name: 'Alertmanager', topics: ['critical'], settings });
  const { change } = await fleet.deployed();
  await change(POISONED);
  defer(startWorkerProcess().stop);
  await step(`Alertmanager has ${ALERTS.join(' and ')}`, async () => (await firing()).length === ALERTS.length);
  await change(TOOLS);
  await step('Both have ended after the repair', async () => (await firing()).length === 0);
  await change(POISONED);
  for (const { title, targets } of JSON.parse(readFileSync(join(SHIPPED, 'grafana-dashboard.json'), 'utf8')).panels) {
    await step(`The panel "${title}" has data`, () => hasData(targets[0].expr));
  }
});
