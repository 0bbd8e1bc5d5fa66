import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { programsOnPath } from '../paths';
import { INSIDE, LIMITER } from './spec';

// Inside an image, every path holds the image's code. So the programs that set the limits and the variables come from
// this machine with their own loader and libraries, and nothing of the image's is loaded until they have finished.

const ENV = '/usr/bin/env';
/** They steer the loader or the C library, so they are set only after the limits. */
export const LATE_VARIABLES = /^(LD_|LC_|MALLOC_|(GCONV_PATH|GLIBC_TUNABLES|LOCPATH|NLSPATH|LANG|LANGUAGE)$)/;
/** A loader obeys this file whatever it is told, so an image's own is left out. */
export const PRELOAD_FILE = '/etc/ld.so.preload';

const linked = new Map<string, string[]>();

/** The loader and libraries of one of this machine's programs. None if it is static. */
function librariesOf(program: string): string[] {
  const known = linked.get(program);
  if (known) return known;
  const { stdout, error } = spawnSync(programsOnPath('ldd')[0] ?? '/usr/bin/ldd', [program], {
    encoding: 'utf8',
    env: {} as NodeJS.ProcessEnv,
  });
  if (error) throw new Error(`Running an image needs ldd, which comes with the C library: ${error.message}`);
  const libraries = stdout.match(/(?<=\s)\/\S+(?= \(0x)/g) ?? [];
  linked.set(program, libraries);
  return libraries;
}

function inside(file: string): string {
  return path.join(INSIDE.launcher, path.basename(file));
}

/** Pairs of a file on this machine and its place in the sandbox. */
export function launcherFiles(): [string, string][] {
  const files = [LIMITER, ENV].flatMap((program) => [program, ...librariesOf(program)]);
  return [...new Map(files.map((file) => [inside(file), file]))].map(([place, file]) => [file, place]);
}

function commandFor(program: string): string[] {
  const loader = librariesOf(program).find((file) => /\/ld-[^/]+$/.test(file));
  return [...(loader ? [inside(loader), '--library-path', INSIDE.launcher] : []), inside(program)];
}

/** Sets the limits, then the late variables, and becomes `argv`. */
export function imageCommand(limits: string[], env: Record<string, string>, argv: string[]): string[] {
  const late = Object.entries(env).filter(([name]) => LATE_VARIABLES.test(name));
  // The runtime test starts a server through `env -u`, which an image need not have.
  const command = argv[0] === 'env' && argv[1] === '-u' ? [...commandFor(ENV), ...argv.slice(1)] : argv;
  const setting = [...commandFor(ENV), '--', ...late.map(([name, value]) => `${name}=${value}`)];
  return [...commandFor(LIMITER), ...limits, ...setting, ...command];
}
