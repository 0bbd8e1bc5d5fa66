import { readArchive } from '@/lib/audit/collect/contents/read-archive';
import type { PackFiles } from '@/lib/packs/format';

export async function unzip(archive: string | Buffer): Promise<PackFiles> {
  const files: PackFiles = new Map();
  await readArchive(archive, async ({ path, read }) => void files.set(path, await read()));
  return files;
}
