import { randomUUID } from 'node:crypto';
import type { Actor } from '@/lib/access/permissions';
import { openEvidence } from '@/lib/evidence/store-evidence';
import { db } from '@/lib/platform/db';
import { PUBLIC_KEY_FILE } from '@/lib/platform/signature';
import { signer } from '@/lib/platform/signing-key';
import { recordVisit } from '@/lib/trail/record-visit';
import { doWork } from '@/lib/trail/work';
import product from '@/package.json';
import type { Contents } from './contents';
import { plainName } from './file-name';
import { FILES, jsonFile, seal, type PackFiles } from './format';
import { gather } from './gather';
import { renderReport, type InPortal } from './report/render-report';
import { zip } from './zip';

interface NamedFile {
  filename: string;
  bytes: Buffer;
}

function nameOf({ server, decision }: Contents, extension: string): string {
  const { outcome, decidedAt, id } = decision;
  return `decision-${plainName(server.name, 'server')}-${outcome}-${decidedAt.slice(0, 10)}-${id.slice(-6)}.${extension}`;
}

async function filesOf(contents: Contents): Promise<PackFiles> {
  const { decision, server, revision, sampleData, exported, caveats } = contents;
  const { audit, checks, findings, changes, evidence } = contents;
  const documents = {
    [FILES.decision]: { ...decision, server, revision, sampleData, exported, caveats },
    [FILES.table]: contents.table,
    [FILES.policy]: contents.policy,
    [FILES.snapshot]: contents.snapshot,
    [FILES.results]: { audit, checks, findings, changes },
    [FILES.exceptions]: contents.exceptions,
    [FILES.evidence]: evidence,
    [FILES.trail]: contents.trail,
  };
  const files: PackFiles = new Map([[FILES.report, Buffer.from(renderReport(contents))]]);
  for (const [path, value] of Object.entries(documents)) if (value) files.set(path, jsonFile(value));
  for (const { id, path } of evidence ?? []) {
    if (path) files.set(path, openEvidence(await db().evidence.findUniqueOrThrow({ where: { id } })));
  }
  return files;
}

export async function exportPack(actor: Actor, decisionId: string): Promise<NamedFile> {
  const contents = await gather(actor, decisionId);
  const exportedAt = contents.exported.at;
  const head = { id: randomUUID(), exportedAt, gatehouseVersion: product.version };
  const files = seal(await filesOf(contents), head, await signer());
  const bytes = await zip(files, new Date(exportedAt));
  const evidenceIds = (contents.evidence ?? []).filter(({ path }) => path).map(({ id }) => id);
  await doWork(actor, async ({ record }) =>
    record('decision.exported', contents.server.id, { decisionId, form: 'archive', evidenceIds }),
  );
  return { filename: nameOf(contents, 'zip'), bytes };
}

export async function exportReport(actor: Actor, decisionId: string, portal?: InPortal): Promise<NamedFile> {
  const contents = await gather(actor, decisionId);
  await recordVisit(actor, 'decision.exported', contents.server.id, { decisionId, form: 'report', evidenceIds: [] });
  return { filename: nameOf(contents, 'html'), bytes: Buffer.from(renderReport(contents, portal)) };
}

export async function exportPublicKey(): Promise<NamedFile> {
  return { filename: PUBLIC_KEY_FILE, bytes: Buffer.from((await signer()).publicKey.pem) };
}
