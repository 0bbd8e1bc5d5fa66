import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { INSTALL_TIMEOUT_MS } from '../install-limits';
import { MEGABYTE } from '../limits';
import { programsOnPath, realPathsOf } from '../paths';

export interface NpmCli {
  /** The folder of npm's own package. */
  root: string;
  version: string;
}

const PROGRESS_INTERVAL_MS = 5000;

/** They override the user's settings: nothing is run, nothing but the registry is read, and the tree is the usual one. */
const FIXED_FLAGS = [
  ...['--ignore-scripts', '--git=/bin/false'],
  ...['--allow-git=none', '--allow-file=none', '--allow-directory=none', '--allow-remote=none'],
  ...['--global=false', '--location=project', '--workspaces=false', '--dry-run=false', '--install-strategy=hoisted'],
  ...['--package-lock', '--lockfile-version=3', '--omit-lockfile-registry-resolved', '--bin-links'],
  ...['--include=optional', '--include=peer', '--engine-strict=false', '--legacy-peer-deps=false'],
  ...['--no-audit', '--no-fund', '--no-update-notifier', '--no-progress', '--no-color', '--loglevel=error'],
  ...['--logs-max=0', '--fetch-retry-mintimeout=250', '--fetch-retry-maxtimeout=2000'],
];
/** Left by the `npm start` or `npx` that started Gatehouse, and about its folder. */
const INHERITED = /^(NODE_OPTIONS$|npm_(package_|lifecycle_|config_(local_prefix|workspaces?|allow_scripts)$))/i;

export const cliOf = ({ root }: NpmCli): string => path.join(root, 'bin/npm-cli.js');

/** The npm that came with this Node, else the first on PATH. */
export function findNpm(): NpmCli | null {
  const beside = path.join(process.execPath, '../../lib/node_modules/npm/bin/npm-cli.js');
  const script = realPathsOf([beside, ...programsOnPath('npm')]).find((file) => file.endsWith('/bin/npm-cli.js'));
  if (!script) return null;
  const root = path.join(script, '../..');
  return { root, version: JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')).version };
}

/** Runs npm in a folder with the user's own registry, proxy and login settings, and gives what it printed. */
export function runNpm(
  npm: NpmCli,
  args: string[],
  { cwd, step }: { cwd: string; step: string },
  { cacheDir, signal, onProgress }: CollectOptions,
): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  const argv = [cliOf(npm), ...FIXED_FLAGS, `--cache=${path.resolve(cacheDir, 'npm')}`];
  const started = Date.now();
  onProgress?.(step);
  const ticker = setInterval(
    () => onProgress?.(`${step} (${Math.round((Date.now() - started) / 1000)} s)`),
    PROGRESS_INTERVAL_MS,
  );
  return new Promise((resolve, reject) => {
    const limits = { signal, timeout: INSTALL_TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 8 * MEGABYTE } as const;
    execFile(
      process.execPath,
      [...argv, ...args],
      { cwd, env: env as NodeJS.ProcessEnv, ...limits },
      (error, stdout, stderr) => {
        clearInterval(ticker);
        if (!error) return resolve(stdout);
        const cause = error.killed ? `It took over ${INSTALL_TIMEOUT_MS / 60_000} minutes.` : causeOf(stderr);
        reject(new CollectError('install-failed', `${step} failed. ${cause}`, withoutNoise(stderr)));
      },
    );
  });
}

export const NOT_FROM_REGISTRY =
  'It depends on a git repository, a URL or a local path, and only registry packages are installed. Install it yourself and audit that folder.';
const REGISTRY_DOWN = /\bcode (ECONN\w+|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|ENOTCACHED|E5\d\d)\b/;
const CAUSES: [RegExp, string][] = [
  [/\bcode EALLOW|\/bin\/false/, NOT_FROM_REGISTRY],
  [/\bcode E404\b/, 'The registry does not have it, or one of its dependencies. Check the name.'],
  [/\bcode (ETARGET|ENOVERSIONS)\b/, 'The registry has no such version of it, or of one of its dependencies.'],
  [/\bcode EINTEGRITY\b/, 'The registry sent other bytes than the pinned hash names. Do not trust this version.'],
  [/\bcode (E401|E403|ENEEDAUTH)\b/, 'The registry refused. Run `npm login` as the user that runs Gatehouse.'],
  [/\bcode ENOSPC\b/, 'The disk is full.'],
  [REGISTRY_DOWN, 'The registry cannot be reached. Check `npm config get registry` and the proxy settings.'],
];

function causeOf(stderr: string): string {
  return CAUSES.find(([pattern]) => pattern.test(stderr))?.[1] ?? "npm's own words follow.";
}

export function isRegistryDown(error: unknown): boolean {
  return error instanceof CollectError && REGISTRY_DOWN.test(error.output);
}

function withoutNoise(stderr: string): string {
  const lines = stderr.split('\n').map((line) => line.replace(/^npm (error|ERR!) ?/, ''));
  return lines
    .filter((line) => line.trim() && !/^\s+at |Log files were not written|You can rerun the command/.test(line))
    .slice(0, 8)
    .join('\n');
}
