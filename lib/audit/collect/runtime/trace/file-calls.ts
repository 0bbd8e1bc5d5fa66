import type { TracedProcess } from './family';
import type { Links } from './links';
import type { FileSighting } from './sighting';
import { stringsIn, targetOf, type SystemCall } from './syntax';

type Access = FileSighting['access'];
/** What is done to a path, and which arguments hold the path and the folder that it starts from. */
type Operand = [access: Access | 'open', path: number | null, folder?: number];

/** x64 has both the old calls and those ending in `at`; arm64 has only the latter. */
// prettier-ignore
export const FILE_CALLS: Record<string, Operand[]> = {
  open: [['open', 0]], openat: [['open', 1, 0]], openat2: [['open', 1, 0]], creat: [['write', 0]],
  mkdir: [['write', 0]], mkdirat: [['write', 1, 0]], mknod: [['write', 0]], mknodat: [['write', 1, 0]],
  rename: [['write', 0], ['write', 1]],
  renameat: [['write', 1, 0], ['write', 3, 2]],
  renameat2: [['write', 1, 0], ['write', 3, 2]],
  // A second name for a file is a way to read it.
  link: [['read', 0], ['write', 1]], linkat: [['read', 1, 0], ['write', 3, 2]],
  symlink: [['write', 1]], symlinkat: [['write', 2, 1]],
  unlink: [['delete', 0]], unlinkat: [['delete', 1, 0]], rmdir: [['delete', 0]],
  chmod: [['write', 0]], fchmod: [['write', null, 0]], fchmodat: [['write', 1, 0]], fchmodat2: [['write', 1, 0]],
  truncate: [['write', 0]],
};
const FOLLOWS_LAST_LINK = /^(open|creat|f?chmod|truncate)/;

/** Absolute, with `..` and links left as they are. Null when strace could not read the path. */
export function pathOf(call: SystemCall, cwd: string, pathAt: number | null, folderAt?: number): string | null {
  const [asked] = pathAt === null ? [''] : stringsIn(call.args[pathAt]);
  if (asked === undefined || asked.startsWith('/')) return asked ?? null;
  const descriptor = folderAt === undefined ? 'AT_FDCWD' : call.args[folderAt];
  const folder = targetOf(descriptor) ?? (descriptor === 'AT_FDCWD' ? cwd : null);
  if (!folder?.startsWith('/')) return null;
  return asked === '' || asked === '.' ? folder : `${folder === '/' ? '' : folder}/${asked}`;
}

function accessesOf(flags: string): Access[] {
  if (flags.includes('O_PATH')) return [];
  if (/O_WRONLY|O_TRUNC|O_EXCL|O_TMPFILE/.test(flags) && !flags.includes('O_RDONLY')) return ['write'];
  if (/O_RDWR|O_CREAT|O_TRUNC/.test(flags)) return ['read', 'write'];
  return [flags.includes('O_DIRECTORY') ? 'list' : 'read'];
}

function trackLinks({ name, args }: SystemCall, sightings: FileSighting[], links: Links): void {
  const [first, second] = sightings.map(({ realPath }) => realPath);
  if (first === undefined) return;
  if (name.startsWith('symlink')) links.set(first, stringsIn(args[0])[0]);
  if (name.startsWith('rename') && second !== undefined) links.set(second, links.targetAt(first));
  if (/^(unlink|rename)/.test(name)) links.set(first, undefined);
}

export function fileSightings(call: SystemCall, { cwd, program }: TracedProcess, links: Links): FileSighting[] {
  const ok = /^\d/.test(call.result);
  const needless = call.name.startsWith('mkdir') && call.error === 'EEXIST';
  const sightings = (FILE_CALLS[call.name] ?? []).flatMap(([kind, pathAt, folderAt]) => {
    const opened = targetOf(call.result);
    const path = pathOf(call, cwd, pathAt, folderAt) ?? opened;
    if (path === null) return [];
    const realPath = opened ?? links.resolve(path, FOLLOWS_LAST_LINK.test(call.name));
    const accesses = kind === 'open' ? accessesOf(call.args[(pathAt ?? 0) + 1] ?? '') : [kind];
    return accesses.map((access): FileSighting => ({ type: 'file', access, path, realPath, ok, program, needless }));
  });
  if (ok) trackLinks(call, sightings, links);
  return sightings;
}
