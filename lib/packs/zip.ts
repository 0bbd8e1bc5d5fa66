import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import type { PackFiles } from './format';

export function zip(files: PackFiles, mtime: Date): Promise<Buffer> {
  const archive = new yazl.ZipFile();
  for (const [path, bytes] of files) archive.addBuffer(bytes, path, { mtime });
  archive.end();
  return buffer(archive.outputStream);
}
