import { execFile } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { buildOnce, withWorkFolder } from '../cache';
import { CollectError } from '../collect-error';
import { INSTALL_TIMEOUT_MS } from '../install-limits';
import { MEGABYTE } from '../limits';
import { programsOnPath } from '../paths';
import { chosenIndex } from './index-settings';
import { failedFor, PipFailure } from './pip-failure';
import type { Python } from './pythons';
import { GUARDED_PIP } from './scripts';

/** What every step of one installation shares. */
export interface Job {
  python: Python;
  /** What is being installed, for messages. */
  label: string;
  options: CollectOptions;
}

const FIXED_FLAGS = ['--disable-pip-version-check', '--no-input', '--no-color', '--retries=1', '--timeout=30'];
/** They override the user's settings, which are about the user's own installs. */
const FIXED_SETTINGS = {
  PIP_REQUIRE_VIRTUALENV: '0',
  PIP_REQUIRE_HASHES: '0',
  PIP_QUIET: '0',
  // Compiled files are then checked by hash, and stay valid in a copy.
  SOURCE_DATE_EPOCH: '315532800',
};

/** Runs a trusted program on this machine, in an empty folder, and gives what it printed. */
function run(argv: string[], settings: Record<string, string>, step: string, options: CollectOptions): Promise<string> {
  const [program = '', ...args] = argv;
  const limits = { timeout: INSTALL_TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 32 * MEGABYTE } as const;
  return withWorkFolder(options.cacheDir, (cwd) => {
    const env = { ...process.env, ...settings, TMPDIR: cwd };
    return new Promise((resolve, reject) => {
      execFile(program, args, { cwd, env, signal: options.signal, ...limits }, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const slow = `${step} took over ${INSTALL_TIMEOUT_MS / 60_000} minutes.`;
        reject(error.killed ? new CollectError('install-failed', slow) : new PipFailure(step, stderr));
      });
    });
  });
}

/** Runs one of Gatehouse's own scripts, which only read a package's files. */
export function runScript(script: string, args: string[], { python, label, options }: Job): Promise<string> {
  return run([python.program, '-I', '-S', '-c', script, ...args], {}, `Reading ${label}`, options);
}

/** Fetches wheels, or one source archive, with the user's own index, proxy and login settings. */
export async function pipDownload(
  kind: 'wheels' | 'source',
  args: string[],
  folder: string,
  step: string,
  job: Job,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const index = chosenIndex();
  const formats = kind === 'wheels' ? ['--only-binary=:all:'] : ['--no-binary=:all:', '--no-deps'];
  const cache = `--cache-dir=${path.resolve(job.options.cacheDir, 'pip')}`;
  const command = [kind, 'download', ...FIXED_FLAGS, cache, ...formats, '--dest', folder, ...args];
  await runPip(command, index ? { PIP_INDEX_URL: index } : {}, step, job);
}

/** Unpacks wheels, which runs none of their code. */
export async function pipInstall(wheels: string[], target: string, job: Job): Promise<void> {
  const flags = ['--isolated', '--no-index', '--no-deps', '--no-cache-dir', '--target', target];
  const command = ['install', 'install', ...FIXED_FLAGS, ...flags, ...wheels];
  await runPip(command, { PIP_CONFIG_FILE: '/dev/null' }, `Installing ${job.label}`, job);
}

async function runPip(args: string[], settings: Record<string, string>, step: string, job: Job): Promise<void> {
  const { python, options } = job;
  const pip = (spare: string): Promise<string> =>
    run([python.program, '-I', '-c', GUARDED_PIP, spare, ...args], { ...FIXED_SETTINGS, ...settings }, step, options);
  options.onProgress?.(step);
  await pip('').catch(async (error: unknown) => {
    const [uv] = programsOnPath('uv');
    if (!failedFor(error, 'no-pip') || uv === undefined) throw error;
    return pip(await pipFromUv(uv, job));
  });
}

/** uv cannot download a file without installing it, so where it is all there is, it fetches pip into the cache. */
function pipFromUv(uv: string, { python, options }: Job): Promise<string> {
  return buildOnce(`pip for Python ${python.version}`, options, async (folder) => {
    const index = chosenIndex();
    const flags = ['--no-cache', '--only-binary=:all:', '--python', python.program, '--target', folder];
    const settings: Record<string, string> = index ? { UV_DEFAULT_INDEX: index } : {};
    await run([uv, 'pip', 'install', ...flags, 'pip'], settings, 'Fetching pip with uv', options);
  });
}
