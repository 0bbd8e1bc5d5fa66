import { MEGABYTE } from '../limits';
import { programPath } from '../paths';

/** Fixed, so that a catalogue which mentions one of them is the same in every audit. */
export const INSIDE = {
  work: '/sandbox/work',
  home: '/sandbox/home',
  bin: '/sandbox/bin',
  package: '/sandbox/package',
  /** A mount with this target is the root file system. Its files are shown from `/`, and not here. */
  image: '/sandbox/image',
  /** What starts a server inside an image. */
  launcher: '/sandbox/launcher',
  /** Last on PATH. */
  standIns: '/sandbox/stand-ins',
};

/** Links into /usr on most systems. */
export const SYSTEM_LINKS = ['/bin', '/sbin', '/lib', '/lib32', '/lib64'];
export const SYSTEM_FOLDERS = ['/usr', '/etc', '/proc', '/dev', '/sys', ...SYSTEM_LINKS];
export const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** The first program to run inside. It sets the limits and becomes the server. */
export const LIMITER = '/usr/bin/prlimit';

export interface Limits {
  /** For the whole process tree. */
  memoryBytes: number;
  cpuSeconds: number;
  /** Threads count too. */
  processes: number;
  /** For each scratch folder, and each file. */
  diskBytes: number;
  /** In all scratch folders together. An empty file takes no disk, but it does take the kernel's memory. */
  files?: number;
}

export const SERVER_LIMITS: Limits = {
  memoryBytes: 1024 * MEGABYTE,
  cpuSeconds: 120,
  processes: 256,
  diskBytes: 128 * MEGABYTE,
};

export interface Mount {
  /** A real path on this machine. */
  source: string;
  target: string;
  writable?: boolean;
  /** Paths beneath `source` that appear empty. */
  masked?: string[];
  /** The topmost paths, `source` included, that only their owner can read. */
  closed?: string[];
}

/** Made inside the sandbox before its program starts. */
export type Planted = { path: string } & ({ content: string | Buffer; mode?: number } | { linkTo: string });

/** What to run, and all that it may see beyond the system's programs and libraries. */
export interface SandboxSpec {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** Folders to put first on PATH. */
  path: string[];
  mounts: Mount[];
  /** Programs to put on PATH, by name. */
  links: Record<string, string>;
  /** Empty, disposable folders to make. */
  scratch: string[];
  hiddenPaths: readonly string[];
  limits: Limits;
  /** Writable where they lie in a scratch folder. */
  planted?: Planted[];
  /** A command that enters a network namespace, which the sandbox then shares in place of an empty one. */
  enterNetwork?: string[];
  /** A command that watches the sandbox from outside. */
  tracer?: string[];
}

/** Root's servers run as this user and group (nobody), because root in a user namespace still owns root's files. */
export const UNPRIVILEGED_ID = 65534;

export function startedByRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Goes before a command, to run it as the sandbox's user. Empty for anyone but root. */
export function asSandboxUser(): string[] {
  if (!startedByRoot()) return [];
  return [programPath('setpriv'), `--reuid=${UNPRIVILEGED_ID}`, `--regid=${UNPRIVILEGED_ID}`, '--clear-groups'];
}
