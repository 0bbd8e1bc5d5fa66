import { FAILING_SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { isAudited, isDeployed, stageName } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import type { Finding, Prisma, Server, Tx } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import { startFiring, stopFiring } from '../firing';
import type { Draft, Message } from '../message';
import { publish } from '../outbox';
import type { Topic } from '../topics';

type Reported = Omit<Finding, 'evidence'>;

/** Every finding that alerts on some server. */
export const ALERTING_FINDINGS: Prisma.FindingWhereInput = {
  status: { in: OPEN_STATUSES },
  OR: [{ severity: 'critical' }, { suite: 'telemetry' }, { suite: 'synthetic', severity: { in: FAILING_SEVERITIES } }],
};

function draftOf(server: Server, finding: Reported): Draft | null {
  const { id, rule, suite, subject, severity, confidence, tool } = finding;
  const standing = server.suspendedFrom ?? server.stage;
  const topics: Topic[] = [];
  if (severity === 'critical' && finding.revisionId === server.liveId && isDeployed(standing)) topics.push('critical');
  if ((suite === 'telemetry' || suite === 'synthetic') && isAudited(server.stage)) topics.push('telemetry');
  const [topic, ...others] = topics;
  if (!topic) return null;
  return {
    // Not the finding's id: a flaw that the next revision still has is the same incident.
    key: `finding:${digestOf([server.id, rule, subject, severity, topic])}`,
    topics: [topic, ...others],
    type: 'finding',
    severity: severity as Severity,
    title: `${server.name} (${stageName(standing)}): ${severity} finding ${rule}${tool ? ` in ${tool}` : ''}`,
    lines: [finding.message, ...(server.incidentContact ? [`Incident contact: ${server.incidentContact}`] : [])],
    path: `/findings/${id}`,
    server,
    data: { stage: standing, finding: { id, rule, suite, tool, confidence } },
  };
}

/** Makes a server's alerts match its findings. `move` is what this transaction did to the server itself. */
export async function syncFindingAlerts(tx: Tx, serverId: string, move?: 'suspended' | 'resumed'): Promise<void> {
  const findings = await tx.finding.findMany({ where: { serverId, ...ALERTING_FINDINGS }, omit: { evidence: true } });
  const rows = await tx.firingAlert.findMany({ where: { serverId } });
  if (findings.length === 0 && rows.length === 0) return;
  const server = await tx.server.findUniqueOrThrow({ where: { id: serverId } });
  const drafts = new Map(findings.flatMap((one) => draftOf(server, one) ?? []).map((draft) => [draft.key, draft]));

  for (const { key, topic, message } of rows) {
    if (!drafts.delete(key)) await stopFiring(tx, key);
    else if (move === 'resumed' && topic === 'critical') {
      // Whoever closed the page on seeing the suspension must hear that the server is back.
      await publish(tx, { ...(JSON.parse(message) as Message), at: now().toISOString() });
    }
  }
  // A suspended server serves nobody, so it starts no page, but for the finding that has just had it suspended.
  const isQuiet = server.stage === 'suspended' && move !== 'suspended';
  for (const draft of drafts.values()) {
    if (!isQuiet || draft.topics[0] !== 'critical') await startFiring(tx, draft, serverId);
  }
}
