import type { Work } from '@/lib/trail/work';
import { storeEvidence } from './store-evidence';

/** Keeps a revision's results and findings as they stand after a run that changed them. */
export async function keepRunOutput(
  work: Work,
  revision: { id: string; serverId: string; number: number; target: string },
  run: { runId: string; snapshotDigest: string | null; problem: string | null },
): Promise<void> {
  const where = { revisionId: revision.id };
  const checks = await work.tx.result.findMany({ where, omit: { revisionId: true }, orderBy: { rule: 'asc' } });
  const findings = await work.tx.finding.findMany({
    where: { ...where, status: { not: 'resolved' } },
    select: {
      rule: true,
      severity: true,
      confidence: true,
      tool: true,
      message: true,
      evidence: true,
      fingerprint: true,
    },
    orderBy: { rank: 'asc' },
  });
  const output = {
    ...run,
    target: revision.target,
    checks,
    findings: findings.map((finding) => ({ ...finding, evidence: JSON.parse(finding.evidence) })),
  };
  await storeEvidence(
    work,
    {
      serverId: revision.serverId,
      kind: 'run',
      status: 'accepted',
      title: `Audit of revision ${revision.number}`,
      filename: `audit-${run.runId}.json`,
      snapshotDigest: run.snapshotDigest,
    },
    Buffer.from(JSON.stringify(output, null, 2)),
  );
}
