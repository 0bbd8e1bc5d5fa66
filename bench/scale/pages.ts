// What the portal's pages ask of its API, over HTTP, one request at a time, on a large installation.
import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { dayOf } from '@/lib/posture/scope';
import { drain } from '@/test/portal/fleet';
import { startPortal, withInstallation } from '../installation';
import { addServers, adoptAll } from './grow-fleet';
import { startRemoteFleet } from './remote-fleet';
import { seedRecords } from './seed-records';

const [WARM_UP, SAMPLES] = [5, 60];
const OPEN = 'status=open,acknowledged';

/** `:server` and `:owner` differ in each request. */
const REQUESTS = {
  Dashboard: '/api/v1/posture',
  'Dashboard, a year': '/api/v1/posture?days=365',
  'Dashboard, a year of one suite': '/api/v1/posture?days=365&suite=poisoning',
  'Dashboard, a year of one owner': '/api/v1/posture?days=365&ownerId=:owner',
  'Dashboard, a year of one server': '/api/v1/posture?days=365&serverId=:server',
  'Posture report': '/api/v1/posture-report',
  'Posture report, a year': `/api/v1/posture-report?from=${dayOf(after(now(), -364 * DAY))}`,
  'Failed checks': '/api/v1/results?counted=failed',
  Repairs: '/api/v1/repairs?days=365',
  Inbox: '/api/v1/inbox',
  Servers: '/api/v1/servers',
  'Servers, searched': '/api/v1/servers?q=billing',
  'Open findings': `/api/v1/findings?${OPEN}`,
  'All findings, by due date': '/api/v1/findings?sort=due',
  'Critical findings': `/api/v1/findings?${OPEN}&severity=critical`,
  'Findings of one owner': `/api/v1/findings?${OPEN}&ownerId=:owner`,
  'Findings, searched': `/api/v1/findings?${OPEN}&q=tool_17`,
  'Search, a common word': '/api/v1/search?q=tool',
  'Search, a server': '/api/v1/search?q=billing100',
  'Search, no match': '/api/v1/search?q=zebra',
  'Search, punctuation': '/api/v1/search?q=...',
  'Search, a digest': '/api/v1/search?q=0123456789ab',
  'Decision table': '/api/v1/servers/:server/decision',
  Metrics: '/metrics',
};

await withInstallation(async ({ fleet, defer }) => {
  await addServers(fleet, await startRemoteFleet(defer), 1);
  await drain();
  await adoptAll(fleet);
  await drain();
  await seedRecords(10_000, 200_000, 365);

  const origin = await startPortal(defer);
  const { token } = await fleet.reviewer.call('POST /tokens', { name: 'Benchmark', scopes: ['read'] });
  const servers = await db().server.findMany({ orderBy: { name: 'asc' }, take: WARM_UP + SAMPLES });

  const rows: Record<string, { median: number; p95: number }> = {};
  for (const [name, path] of Object.entries(REQUESTS)) {
    const times: number[] = [];
    for (const { id, ownerId } of servers) {
      const began = performance.now();
      const url = origin + path.replace(':server', id).replace(':owner', ownerId ?? 'none');
      const response = await fetch(url, { headers: { authorization: `Bearer ${token}` } });
      const body = await response.text();
      if (!response.ok) throw new Error(`${path} gave ${response.status}: ${body}`);
      times.push(Math.round(performance.now() - began));
    }
    const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
    rows[name] = { median: sorted[SAMPLES / 2] ?? NaN, p95: sorted[Math.ceil(SAMPLES * 0.95) - 1] ?? NaN };
  }
  console.log('Milliseconds, with 10,000 servers, 200,000 findings and a year of trend:');
  console.table(rows);
});
