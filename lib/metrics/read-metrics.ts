import { Gauge, Registry } from 'prom-client';
import { AUDITED_STAGES, DEPLOYED_STAGES, STAGES } from '@/lib/inventory/stages';
import { db } from '@/lib/platform/db';
import { QUEUES } from '@/lib/platform/queue';
import { getPosture } from '@/lib/posture/get-posture';
import { postureQuerySchema } from '@/lib/posture/schemas';
import { talliesIn } from '@/lib/posture/tallies';
import { lastSweep } from '@/lib/runs/sweeps';
import { readSettings } from '@/lib/settings/read-settings';

const PREFIX = 'mcp_audit_';

/** The database writes the samples. A large fleet has 100,000, which would stop the portal for a second. */
async function findingTotals(): Promise<string> {
  const name = `${PREFIX}findings_total`;
  const [{ samples }] = await db().$queryRaw<[{ samples: string | null }]>`
    WITH named AS MATERIALIZED (
      SELECT id, replace(replace(replace(name, chr(92), chr(92) || chr(92)), '"', chr(92) || '"'), chr(10), chr(92) || 'n') AS label
      FROM "Server" WHERE stage = ANY(${AUDITED_STAGES}::text[]))
    SELECT string_agg(concat(${name}::text, '{suite="', suite, '",server="', label, '",severity="', severity, '"} ', total, chr(10)), '') AS samples
    FROM "FindingTotal" JOIN named ON named.id = "serverId"`;
  const help = 'Findings that audits of live revisions reported, once for each run. False positives are left out.';
  return `# HELP ${name} ${help}\n# TYPE ${name} counter\n${samples ?? ''}`;
}

/** Everything comes from the database, so each portal process gives the same answer, also after a restart. */
export async function readMetrics(): Promise<string> {
  const posture = await getPosture(postureQuerySchema.parse({}));
  const deployed = { stage: [...DEPLOYED_STAGES, 'listed' as const], ownerId: [], serverId: [], suite: [] };
  const [totals, critical, queued, sweep, settings, undelivered] = await Promise.all([
    findingTotals(),
    db().$queryRaw<{ server: string; open: number }[]>`
      SELECT s.name AS server, t.open[1] AS open ${talliesIn(deployed)} AND t.open[1] > 0`,
    db().run.groupBy({ by: ['queue'], where: { status: 'queued' }, _count: true }),
    lastSweep(),
    readSettings(),
    db().alertDelivery.count({ where: { status: 'pending', channel: { enabled: true } } }),
  ]);

  const registry = new Registry();
  const registers = [registry];
  // No data is no sample, which no rule can mistake for a perfect score.
  function gauge(name: string, help: string, value: number | null): void {
    if (value !== null) new Gauge({ name: PREFIX + name, help, registers }).set(value);
  }
  function gauges(name: string, help: string, label: string, values: [string, number][]): void {
    const metric = new Gauge({ name: PREFIX + name, help, labelNames: [label], registers });
    for (const [key, value] of values) metric.set({ [label]: key }, value);
  }

  const mttrHours = posture.mttrHours.value;
  gauge('pass_ratio', 'Audit pass rate, from 0 to 1.', posture.passRate.value);
  gauge('critical_findings_open', 'Critical findings that are open or acknowledged.', posture.criticalOpen.value);
  gauge('mttr_seconds', 'Mean time to repair critical and high findings, over 30 days.', mttrHours && mttrHours * 3600);
  gauge('coverage_ratio', 'Share of servers with a complete audit within two intervals.', posture.coverage.value);
  gauges('findings_open', 'Findings that are open or acknowledged.', 'severity', Object.entries(posture.openFindings));
  gauges(
    'server_critical_findings_open',
    'Open critical findings of each deployed or listed server that has any.',
    'server',
    critical.map(({ server, open }) => [server, open]),
  );
  gauges(
    'servers',
    'Servers in each stage.',
    'stage',
    STAGES.map((stage) => [stage, posture.serversByStage[stage] ?? 0]),
  );
  gauges(
    'queue_depth',
    'Audits that wait for a worker.',
    'queue',
    QUEUES.map((name) => [name, queued.find(({ queue }) => queue === name)?._count ?? 0]),
  );
  gauge('last_sweep_timestamp_seconds', 'When the last sweep ended.', sweep && sweep.finishedAt.getTime() / 1000);
  gauge(
    'last_sweep_duration_seconds',
    'How long the last sweep took.',
    sweep && (sweep.finishedAt.getTime() - sweep.startedAt.getTime()) / 1000,
  );
  gauge('interval_seconds', 'The time between sweeps.', settings.auditIntervalMinutes * 60);
  gauge('scheduler_up', '1 while a worker schedules audits.', Number(posture.scheduler.running));
  gauge('alert_deliveries_pending', 'Alerts that wait to be delivered.', undelivered);
  return `${await registry.metrics()}\n${totals}`;
}
