import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { archiveStatus } from '@/lib/audit/collect/dependencies/osv/look-up-offline';
import { config, configuredSources } from '@/lib/platform/config';
import { AppError } from '@/lib/platform/errors';
import { OUTSIDE_SOURCES } from '@/lib/platform/outside-sources';
import { doWork } from '@/lib/trail/work';
import { MAX_ARCHIVE_BYTES, type SourcesView } from './schemas';
import { advisoryDir } from './sources';

/** Only the origin of each address, since a path or a query may hold a secret. */
export async function describeSources(): Promise<SourcesView> {
  const { off, urls } = configuredSources();
  const { imported, problems } = await archiveStatus(advisoryDir());
  return {
    sources: OUTSIDE_SOURCES.map((id) => ({
      id,
      origin: id === 'git' ? null : new URL(urls[id]).origin,
      offByEnvironment: off.includes(id),
    })),
    archives: imported.map(({ family, records, newest, importedAt }) => ({
      ecosystem: family,
      records,
      newest,
      importedAt,
    })),
    problems,
  };
}

async function* bounded(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_ARCHIVE_BYTES)
      throw new AppError('too-large', 'The archive is over 2 GB. Send one ecosystem at a time.');
    yield chunk;
  }
  if (size === 0) throw new AppError('invalid', 'The body is empty. Send the archive’s bytes as they are.');
}

/** An archive runs to hundreds of megabytes, so it goes to disk as it arrives. */
export async function uploadAdvisories(actor: Actor, bytes: AsyncIterable<Uint8Array>): Promise<SourcesView> {
  authorize(actor, 'settings:manage');
  const { importArchive } = await import('@/lib/audit/collect/dependencies/osv/import-archive');
  await mkdir(config().dataDir, { recursive: true });
  const folder = await mkdtemp(path.join(config().dataDir, 'upload-'));
  try {
    const file = path.join(folder, 'archive');
    await pipeline(bounded(bytes), createWriteStream(file));
    const { indexes } = await importArchive(file, advisoryDir());
    const ecosystems = indexes.map(({ family }) => family);
    await doWork(actor, async ({ record }) => record('advisories.imported', null, { ecosystems }));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  return describeSources();
}
