import { spawn, spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { ensureClient, ensurePortalBuild } from '@/cli/launcher/build';
import { CHECKOUT, TOOL_ENVIRONMENT } from '@/cli/launcher/checkout';
import { findOnPath, isRoot } from '@/cli/launcher/processes';
import { ensureSandboxPackages, installPackages } from '@/cli/launcher/system-packages';
import { say } from '@/cli/launcher/terminal';
import { SETTING_NAMES } from '@/lib/platform/config';
import { messageOf } from '@/lib/platform/errors';
import { ensureChromium } from './chromium';

function command(program: string, ...args: string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    spawn(program, args, { cwd: CHECKOUT, stdio: 'inherit' })
      .once('error', reject)
      .once('exit', (status) => (status === 0 ? resolve() : reject(new Error(`${program} ${args.join(' ')} failed.`))));
  });
}

const npmScript = (name: string) => (): Promise<void> => command('npm', 'run', '--silent', name);

const withSlow = process.argv.includes('--all');

const CHECKS = new Map<string, () => Promise<void>>([
  ['format', () => command('oxfmt', '--check', '.')],
  ['lint', npmScript('lint')],
  ['imports', npmScript('imports')],
  ['drift', npmScript('db:drift')],
  ['build', ensurePortalBuild],
  ['types', npmScript('types')],
  ['vitest', () => command('vitest', 'run', ...(withSlow ? [] : ['--tags-filter=!slow']))],
  [
    'browser',
    () => ensurePortalBuild().then(() => command('playwright', 'test', ...(withSlow ? [] : ['--grep-invert=@slow']))),
  ],
]);

const chosen = process.argv.slice(2).filter((word) => word !== '--all');
if (!chosen.every((name) => CHECKS.has(name))) {
  say(`Usage: npm test [-- [--all] CHECK...], where a check is one of ${[...CHECKS.keys()].join(', ')}.`);
  process.exit(2);
}

// A developer's own settings must not steer a test towards a real database.
for (const name of SETTING_NAMES) Reflect.deleteProperty(process.env, name);
Object.assign(process.env, TOOL_ENVIRONMENT, {
  PATH: `${join(CHECKOUT, 'node_modules/.bin')}${delimiter}${process.env.PATH}`,
});
await ensureSandboxPackages();
await ensureClient();

const isChosen = (name: string): boolean => chosen.length === 0 || chosen.includes(name);

/** One after the other, since two installers cannot run at once. */
async function installTestTools(): Promise<void> {
  if (isChosen('vitest')) {
    const hasPip = spawnSync('python3', ['-m', 'pip', '--version']).status === 0;
    if (!hasPip) await installPackages(['python3-pip', 'python3-venv'], 'for the tests of Python servers');
    const missing = ['docker-registry', 'skopeo', 'zstd'].filter((program) => !findOnPath(program));
    if (missing.length > 0) await installPackages(missing, 'for the tests of container images');
  }
  if (isChosen('browser')) {
    process.env.CHROMIUM_PATH = await ensureChromium();
    if (!findOnPath('ps')) await installPackages(['procps'], 'for the launcher tests');
  }
}

// Root is asked no questions, so the first checks need not wait.
const testTools = installTestTools();
if (isRoot()) testTools.catch(() => {});
else await testTools;

const summary: string[] = [];

async function runInOrder(...names: string[]): Promise<void> {
  for (const name of names.filter(isChosen)) {
    say(`\n── ${name}`);
    const started = performance.now();
    let outcome = 'passed';
    try {
      if (name === 'vitest' || name === 'browser') await testTools;
      await CHECKS.get(name)?.();
    } catch (error) {
      say(messageOf(error));
      outcome = 'FAILED';
      process.exitCode = 1;
    }
    summary.push(`${name.padEnd(8)} ${outcome} in ${Math.round((performance.now() - started) / 1000)} s`);
  }
}

// Two lanes, since both kinds of test often wait. Types follow the build, which writes those of each route's exports.
await Promise.all([
  runInOrder('build', 'types', 'browser'),
  runInOrder('format', 'lint', 'imports', 'drift', 'vitest'),
]);
say(`\n${summary.join('\n')}`);
