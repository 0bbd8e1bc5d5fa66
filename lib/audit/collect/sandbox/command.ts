import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { MEGABYTE } from '../limits';
import { isWithin, outermost, programPath, realPathsOf, statOf } from '../paths';
import { imageCommand, LATE_VARIABLES, launcherFiles, PRELOAD_FILE } from './image-launcher';
import { imageOf, imageParts } from './image-root';
import { seccompFilter } from './seccomp';
import {
  asSandboxUser,
  INSIDE,
  LIMITER,
  startedByRoot,
  SYSTEM_FOLDERS,
  SYSTEM_LINKS,
  SYSTEM_PATH,
  type Limits,
  type Mount,
  type Planted,
  type SandboxSpec,
} from './spec';
import { isReachableByOthers } from './staging';

/** A command line that another program, such as strace, can be put in front of. */
export interface SandboxCommand {
  argv: string[];
  /** What it reads from file descriptors 3 and up. */
  inputs: Buffer[];
}

const ISOLATION = [
  ...['--unshare-all', '--unshare-user', '--disable-userns', '--uid', '1000', '--gid', '1000', '--cap-drop', 'ALL'],
  ...['--die-with-parent', '--new-session', '--clearenv', '--hostname', 'sandbox'],
];
const SYSTEM_FILES = ['/etc/ld.so.cache', '/etc/alternatives', '/etc/ssl/certs'];
/** Where /usr holds settings and sources instead of programs; npm's global credentials are among them. */
const SYSTEM_MASKS = ['/usr/etc', '/usr/local/etc', '/usr/src'];
const TAKEN_FOLDERS = [...SYSTEM_FOLDERS, ...Object.values(INSIDE)];
const MADE_UP_FILES = {
  '/etc/passwd': `sandbox:x:1000:1000::${INSIDE.home}:/bin/sh\n`,
  '/etc/group': 'sandbox:x:1000:\n',
  '/etc/hosts': '127.0.0.1 localhost sandbox\n::1 localhost\n',
};
/** Takes pairs of source and place, then `--` and a command. /sys is covered because no source lies in it. */
const MOVE_MOUNTS = `set -e; PATH=/usr/bin:/bin; mount -n -t tmpfs -o mode=755 tmpfs /sys
while [ "$1" != -- ]; do
  if [ -d "$1" ]; then mkdir "$2"; else : > "$2"; fi
  mount -n --rbind "$1" "$2"; shift 2
done
shift; exec "$@"`;
const SMALL_FOLDER_BYTES = 16 * MEGABYTE;
/** They would run code in prlimit, before the limits are set. */
const LOADER_VARIABLES = /^(LD_|GCONV_PATH$)/;

/** Turns a spec into a bubblewrap command line. It starts nothing. */
export function sandboxCommand(spec: SandboxSpec): SandboxCommand {
  const inputs: Buffer[] = [];
  const input = (data: Buffer | string): string => String(inputs.push(Buffer.from(data)) + 2);
  const { prefix, sourceOf } = dropRoot(spec.mounts);
  const options = [
    ...ISOLATION,
    ...(spec.enterNetwork ? ['--share-net'] : []),
    ...fileSystem(spec, sourceOf, input),
    ...['--chdir', spec.cwd, '--seccomp', input(seccompFilter())],
  ];
  // Through a pipe, so that the values show in no process list.
  const env = environmentOf(spec);
  const withheld = imageOf(spec) ? LATE_VARIABLES : LOADER_VARIABLES;
  const environment = Object.entries(env)
    .filter(([name]) => !withheld.test(name))
    .map(([name, value]) => `--setenv\0${name}\0${value}\0`);
  options.push('--args', input(environment.join('')));
  const outside = [...prefix, ...(spec.enterNetwork ?? []), ...(spec.tracer ?? [])];
  const limits = limitFlags(spec.limits);
  const inside = imageOf(spec) ? imageCommand(limits, env, spec.argv) : [LIMITER, ...limits, ...spec.argv];
  return { argv: [...outside, programPath('bwrap'), ...options, '--', ...inside], inputs };
}

/**
 * Root gives up its identity before the sandbox is built. Mounts beneath a folder that only root may enter are
 * first moved within reach, in a mount namespace of their own.
 */
function dropRoot(mounts: Mount[]): { prefix: string[]; sourceOf: (mount: Mount) => string } {
  const setpriv = asSandboxUser();
  if (!startedByRoot() || mounts.every((mount) => isReachableByOthers(mount.source))) {
    return { prefix: setpriv, sourceOf: (mount) => mount.source };
  }
  const sourceOf = (mount: Mount): string => `/sys/${mounts.indexOf(mount)}`;
  // Each program replaces the one before: a root parent left in between would keep the sandbox alive past a kill.
  const moves = mounts.flatMap((mount) => [mount.source, sourceOf(mount)]);
  const prefix = [programPath('unshare'), '--mount', '/bin/sh', '-c', MOVE_MOUNTS, 'sh', ...moves, '--', ...setpriv];
  return { prefix, sourceOf };
}

function fileSystem(
  spec: SandboxSpec,
  sourceOf: (mount: Mount) => string,
  input: (data: Buffer | string) => string,
): string[] {
  const tmpfs = (folder: string, bytes: number): string[] => ['--size', String(bytes), '--tmpfs', folder];
  const readOnlyLater = ['/dev', '/'];
  const mask = (source: string, target: string): string[] => {
    if (!statOf(source)?.isDirectory()) return ['--ro-bind-data', input(''), target];
    readOnlyLater.push(target);
    return tmpfs(target, MEGABYTE);
  };
  const systemMasks = outermost(realPathsOf([...SYSTEM_MASKS, ...spec.hiddenPaths])).filter(
    (hidden) => isWithin(hidden, '/usr') && (!startedByRoot() || isReachableByOthers(hidden)),
  );
  const planted = plantedByPath(spec);
  const disks = ['/tmp', INSIDE.home, INSIDE.work];
  const scratch = spec.scratch.filter((folder) => !spec.mounts.some((mount) => isWithin(folder, mount.target)));
  const onDisks = scratch.filter((folder) => disks.some((disk) => isWithin(folder, disk)));
  const elsewhere = scratch.filter(
    (folder) => !isWithin('/sandbox', folder) && !TAKEN_FOLDERS.some((taken) => isWithin(folder, taken)),
  );
  const image = imageOf(spec);
  const placed = [...Object.keys(MADE_UP_FILES), ...planted.keys(), ...elsewhere];
  return [
    ...(image ? imageSystem(image, sourceOf(image), placed) : ownSystem()),
    ...['--proc', '/proc', '--dev', '/dev', ...tmpfs('/dev/shm', SMALL_FOLDER_BYTES)],
    ...Object.entries(MADE_UP_FILES)
      .filter(([file]) => !planted.has(file))
      .flatMap(([file, content]) => ['--ro-bind-data', input(content), file]),
    ...(image ? [] : systemMasks).flatMap((hidden) => mask(hidden, hidden)),
    ...disks.flatMap((folder) => tmpfs(folder, spec.limits.diskBytes)),
    ...outermost(elsewhere).flatMap((folder) => tmpfs(folder, SMALL_FOLDER_BYTES)),
    ...[...onDisks, ...elsewhere].flatMap((folder) => ['--dir', folder]),
    ...spec.mounts
      .filter((mount) => mount !== image)
      .toSorted((a, b) => a.target.length - b.target.length)
      .flatMap((mount) => [
        ...[mount.writable ? '--bind' : '--ro-bind', sourceOf(mount), placeOf(mount)],
        ...(mount.masked ?? []).flatMap((file) =>
          mask(file, path.join(mount.target, path.relative(mount.source, file))),
        ),
      ]),
    ...Object.entries(spec.links).flatMap(([name, target]) => ['--symlink', target, path.join(INSIDE.bin, name)]),
    ...[...planted.values()].flatMap((file) =>
      'linkTo' in file
        ? ['--symlink', file.linkTo, file.path]
        : ['--perms', (file.mode ?? 0o644).toString(8).padStart(4, '0'), '--file', input(file.content), file.path],
    ),
    // In an image, the way to it could lead through a link.
    ...(image ? [] : ['--dir', spec.cwd]),
    ...readOnlyLater.flatMap((folder) => ['--remount-ro', folder]),
  ];
}

function ownSystem(): string[] {
  return [
    ...['--ro-bind', '/usr', '/usr'],
    ...SYSTEM_LINKS.filter((folder) => existsSync(folder)).flatMap((folder) =>
      lstatSync(folder).isSymbolicLink() ? ['--symlink', readlinkSync(folder), folder] : ['--ro-bind', folder, folder],
    ),
    ...SYSTEM_FILES.flatMap((file) => ['--ro-bind-try', file, file]),
  ];
}

function imageSystem(image: Mount, source: string, placed: string[]): string[] {
  return [
    ...imageParts(image.source, [PRELOAD_FILE, ...placed]).flatMap((part) =>
      'linkTo' in part ? ['--symlink', part.linkTo, part.target] : ['--ro-bind', source + part.real, part.target],
    ),
    ...launcherFiles().flatMap((pair) => ['--ro-bind', ...pair]),
  ];
}

/** A mount over one of an image's files goes where that file is shown. */
function placeOf({ target }: Mount): string {
  return isWithin(target, INSIDE.image) ? target.slice(INSIDE.image.length) : target;
}

/** The last one for a path wins. Nothing is planted among the server's own files. */
function plantedByPath({ planted = [], mounts }: SandboxSpec): Map<string, Planted> {
  const plantable = planted.filter((file) => !mounts.some((mount) => isWithin(file.path, mount.target)));
  return new Map(plantable.map((file) => [file.path, file]));
}

function environmentOf(spec: SandboxSpec): Record<string, string> {
  const given = Object.entries(spec.env).filter(([name, value]) => /^[^=\0]+$/.test(name) && !value.includes('\0'));
  return {
    LANG: 'C.UTF-8',
    USER: 'sandbox',
    ...Object.fromEntries(given),
    HOME: INSIDE.home,
    TMPDIR: '/tmp',
    PATH: [...spec.path, INSIDE.bin, ...SYSTEM_PATH, INSIDE.standIns].join(':'),
  };
}

/** Limits for each process. `--data` stands in for `--as`, which breaks WebAssembly, and counts unused reserves too. */
function limitFlags({ memoryBytes, cpuSeconds, processes, diskBytes }: Limits): string[] {
  const limits = { data: memoryBytes * 2, cpu: cpuSeconds, nproc: processes, fsize: diskBytes, nofile: 4096, core: 0 };
  return [...Object.entries(limits).map(([name, value]) => `--${name}=${value}`), '--'];
}
