import { authorize } from '@/lib/access/authorize';
import { fingerprintOf } from '@/lib/audit/evaluate/fingerprint';
import { readSarif, type ImportedScan } from '@/lib/audit/import/sarif/read-sarif';
import type { FindingDraft, RuleResult } from '@/lib/audit/model/rule';
import { FAILING_SEVERITIES, SEVERITIES } from '@/lib/audit/model/severity';
import { evidenceView, openEvidence, storeForReview } from '@/lib/evidence/store-evidence';
import { closeFinding } from '@/lib/findings/close-findings';
import { reconcileFindings } from '@/lib/findings/reconcile-findings';
import type { Target } from '@/lib/inventory/revision-choice';
import type { UploadedFile } from '@/lib/inventory/schemas';
import { lockServer, requireActive, revisionOf, revisionsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { isAudited } from '@/lib/inventory/stages';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { doWork, type Work } from '@/lib/trail/work';
import type { z } from 'zod';
import type { scanImportSchema } from './schemas';

const MAX_SCANNERS = 10;
const SAME_FOR_ALL = { suite: 'source', ruleVersion: 1, inputDigest: '', exhaustive: false } as const;

/** Opens and updates findings, and closes none. */
async function report(work: Work, server: LoadedServer, revisionId: string, rule: string, findings: FindingDraft[]) {
  const result: RuleResult = { ...SAME_FOR_ALL, rule, outcome: 'fail', reason: null, findings };
  await reconcileFindings(work, server, revisionId, result, new Set());
}

/** `unproven` says why finding nothing is no pass. */
async function recordResult(work: Work, revisionId: string, rule: string, unproven: string | null): Promise<void> {
  const failing = { revisionId, rule, status: { not: 'resolved' }, severity: { in: FAILING_SEVERITIES } };
  const outcome = (await work.tx.finding.count({ where: failing })) > 0 ? 'fail' : unproven ? 'skipped' : 'pass';
  const data = { ...SAME_FOR_ALL, outcome, reason: unproven && storable(unproven), origin: 'import', changedAt: now() };
  const where = { revisionId_rule: { revisionId, rule } };
  await work.tx.result.upsert({ where, create: { revisionId, rule, ...data }, update: data });
}

/** Anyone who may add evidence could have edited the file, so until it is accepted it lowers no severity either. */
async function takeUnreviewed(work: Work, server: LoadedServer, revisionId: string, scan: ImportedScan) {
  const { rule } = scan;
  const where = { revisionId, rule, status: { not: 'resolved' } };
  const known = await work.tx.finding.findMany({ where, select: { fingerprint: true, rank: true } });
  const ranks = new Map(known.map(({ fingerprint, rank }) => [fingerprint, rank]));
  const noBetter = scan.findings.filter(
    ({ subject, severity }) =>
      SEVERITIES.indexOf(severity) <= (ranks.get(fingerprintOf(revisionId, rule, subject)) ?? Infinity),
  );
  await report(work, server, revisionId, rule, noBetter);
  await recordResult(work, revisionId, rule, 'No reviewer has accepted its last upload.');
}

/** Keeps another scanner's SARIF as evidence, and opens what it reports as findings under that scanner's own rule. */
export async function importScan(target: Target, file: UploadedFile): Promise<z.output<typeof scanImportSchema>> {
  const bytes = Buffer.from(file.base64, 'base64');
  return doWork(target.actor, async (work) => {
    const { tx } = work;
    const server = await lockServer(tx, target.id);
    authorize(target.actor, 'evidence:add', server);
    requireActive(server);
    const { id: revisionId, snapshot } = revisionOf(server, target.revision);
    const scans = readSarif(bytes);
    if (scans.length === 0) throw new AppError('invalid', 'The file holds no scan. Check that the scanner ran.');
    if (scans.length > MAX_SCANNERS) {
      throw new AppError('invalid', `The file has more than ${MAX_SCANNERS} scanners. Upload them separately.`);
    }

    const title = storable(`Scan by ${scans.map(({ tool }) => tool).join(', ')}`).slice(0, 200);
    const description = { serverId: server.id, kind: 'upload', rows: [], title, filename: file.name };
    const evidence = await storeForReview(work, snapshot, description, bytes);
    for (const scan of scans) {
      const fingerprints = scan.findings.map(({ subject }) => fingerprintOf(revisionId, scan.rule, subject));
      await tx.importedScan.create({ data: { evidenceId: evidence.id, revisionId, rule: scan.rule, fingerprints } });
      await takeUnreviewed(work, server, revisionId, scan);
    }
    return {
      evidence: evidenceView(evidence),
      scans: scans.map((scan) => ({ ...scan, findings: scan.findings.length })),
    };
  });
}

/** Once a reviewer accepts a scan, what that scanner no longer reports is closed. Other evidence is left alone. */
export async function settleScan(work: Work, server: LoadedServer, evidenceId: string): Promise<void> {
  const { tx } = work;
  const inUse = isAudited(server.stage) ? revisionsOf(server).map(({ id }) => id) : [];
  const imports = await tx.importedScan.findMany({ where: { evidenceId, revisionId: { in: inUse } } });
  if (imports.length === 0) return;
  const scans = readSarif(openEvidence(await tx.evidence.findUniqueOrThrow({ where: { id: evidenceId } })));

  for (const { id, revisionId, rule } of imports) {
    const scan = scans.find((one) => one.rule === rule);
    if (!scan) continue;
    // An older scan says nothing against what a newer one has reported.
    const since = await tx.importedScan.findMany({ where: { revisionId, rule, id: { gte: id } } });
    const reported = new Set(since.flatMap(({ fingerprints }) => fingerprints));
    const newest = since.length === 1;
    if (newest) await report(work, server, revisionId, rule, scan.findings);
    const known = scan.gap
      ? []
      : await tx.finding.findMany({ where: { revisionId, rule, status: { not: 'resolved' } } });
    for (const finding of known.filter(({ fingerprint }) => !reported.has(fingerprint))) {
      await closeFinding(work, finding, 'repaired', revisionId === server.liveId);
    }
    if (newest) await recordResult(work, revisionId, rule, scan.gap);
  }
}
