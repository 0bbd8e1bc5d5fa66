// Runs before anything is installed, so it imports only Node's own modules.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const checkout = new URL('..', import.meta.url);

/** @typedef {{ version?: string, integrity?: string, optional?: boolean }} LockedPackage */

/** @param {string} path */
function readJson(path) {
  return JSON.parse(readFileSync(new URL(path, checkout), 'utf8'));
}

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/** Compares the lockfile with npm's record of its last finished installation, whoever ran that. */
function isInstalled() {
  try {
    /** @type {Record<string, LockedPackage>[]} */
    const [wanted = {}, present = {}] = ['package-lock.json', 'node_modules/.package-lock.json'].map(
      (path) => readJson(path).packages,
    );
    return Object.entries(wanted).every(([path, { version, optional }]) =>
      present[path] ? present[path].version === version : path === '' || optional,
    );
  } catch {
    return false;
  }
}

/** Checks Node's version, and runs `npm ci` if the lockfile asks for anything that is not installed. */
export async function installDependencies() {
  const oldest = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    fail(`Gatehouse needs Node ${oldest} or newer, and this is ${process.versions.node}.`);
  }
  if (process.platform === 'win32') {
    fail('Gatehouse needs Linux. Use WSL 2, or Docker: docker compose -f deploy/compose.yaml up --build');
  }
  if (isInstalled()) return;

  console.error('Installing dependencies…');
  // No dependency needs its install script, and Prisma's would download an engine that Gatehouse does not use.
  const flags = ['--include=dev', '--include=optional', '--ignore-scripts', '--loglevel=error'];
  // The npm that runs this script hands its own flags down, and may be packing or installing globally.
  const npm = spawn('npm', ['ci', ...flags, '--no-global', '--no-dry-run', `--prefix=${fileURLToPath(checkout)}`], {
    cwd: fileURLToPath(checkout),
    stdio: ['ignore', process.stderr, 'inherit'],
  });
  const forward = () => npm.kill();
  process.on('SIGINT', forward).on('SIGTERM', forward);
  const status = await new Promise((resolve) => npm.once('error', resolve).once('exit', resolve));
  process.off('SIGINT', forward).off('SIGTERM', forward);
  if (npm.killed) process.exit(130);
  if (status !== 0) fail('`npm ci` failed. Fix what it reports above and try again.');
}
