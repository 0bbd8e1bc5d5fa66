// Installs a tarball of the checkout, and its last commit from a Git URL, and runs the main job on each in a browser.
// Usage: npm run check:install [-- NODE...], where each is the path of another Node to try beside this one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { freePort } from '@/cli/launcher/ports';
import { isRoot, run } from '@/cli/launcher/processes';
import { GUARDED_NPM } from '@/lib/audit/collect/npm/install';
import { SETTING_NAMES } from '@/lib/platform/config';
import manifest from '@/package.json';
import { ensureChromium } from './chromium';
import { runSteps, type Step } from './steps';

const NOBODY = 65534;
/** One runs a package in the sandbox and one calls through the gateway. Each has the data folder that it should make. */
const BROWSER_TESTS = { 'the admin adds a package': 'gatehouse', 'a call is limited by a new rule': 'gatehouse-demo' };

const LAYOUTS = {
  global: { modules: 'lib/node_modules/gatehouse/node_modules', command: 'bin/gatehouse' },
  project: { modules: 'node_modules', command: 'node_modules/.bin/gatehouse' },
};
type Scope = keyof typeof LAYOUTS;

const folder = mkdtempSync(join(tmpdir(), 'gatehouse-install-'));
chmodSync(folder, 0o755);
const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);
const newerNpm = { version: GUARDED_NPM, tarball: join(folder, `npm-${GUARDED_NPM}.tgz`) };
const gitUrl = `git+${pathToFileURL(resolve(CHECKOUT))}`;

// What `npm run` adds would lend the installed copy this checkout's folder and programs.
for (const name of Object.keys(process.env)) {
  const isLent = /^npm_(package|lifecycle|config_(local_prefix|prefix|global_prefix))/.test(name);
  if (isLent || SETTING_NAMES.includes(name)) Reflect.deleteProperty(process.env, name);
}
const searched = (process.env.PATH ?? '').split(delimiter).filter((path) => !path.includes('node_modules'));
const pathFor = (node: string): string => [dirname(node), ...searched].join(delimiter);

async function npm(node: string, cwd: string, ...args: string[]): Promise<void> {
  await run(`npm ${args[0]}`, 'npm', [...args, '--prefer-offline'], {
    cwd,
    env: { ...process.env, PATH: pathFor(node) },
  });
}

async function runMainJob(node: string, command: string): Promise<void> {
  for (const [title, dataFolder] of Object.entries(BROWSER_TESTS)) {
    const home = mkdtempSync(join(folder, 'home-'));
    // Root could write to the read-only copy.
    const asUser = isRoot() ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] : [];
    if (isRoot()) execFileSync('chown', [`${NOBODY}:${NOBODY}`, home]);
    const start = [
      ...[...asUser, 'env', `--chdir=${home}`, '--unset=XDG_DATA_HOME', `HOME=${home}`, `PATH=${pathFor(node)}`],
      ...[command, 'start', `--gateway-port=${await freePort()}`],
    ];
    await run('The browser test', join(CHECKOUT, 'node_modules/.bin/playwright'), ['test', `--grep=${title}`], {
      cwd: CHECKOUT,
      env: { ...process.env, INSTALLED_START: JSON.stringify(start), NEWER_NPM: JSON.stringify(newerNpm) },
    });
    assert(
      readdirSync(join(home, '.local/share', dataFolder)).includes('postgres'),
      'Its data is not in the home folder.',
    );
  }
}

async function install(node: string, source: string, scope: Scope): Promise<void> {
  const prefix = join(folder, scope);
  mkdirSync(prefix);
  writeFileSync(join(prefix, 'package.json'), '{}');
  await npm(node, prefix, 'install', source, ...(scope === 'global' ? ['--global', `--prefix=${prefix}`] : []));
  const { modules } = LAYOUTS[scope];
  assert(!existsSync(join(prefix, modules, 'prisma')), 'Development dependencies were installed.');
  execFileSync('chmod', ['-R', 'a-w', prefix]);
}

const nodes = [process.execPath, ...process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? '', path))];
const versionOf = (node: string): string => execFileSync(node, ['--version'], { encoding: 'utf8' }).trim();

/** An install is slow, so each Node runs a copy that one of them installed. */
function stepsFor(name: string, installer: string, source: string, scope: Scope): Step[] {
  const command = join(folder, scope, LAYOUTS[scope].command);
  return [
    [`Install ${name} with Node ${versionOf(installer)}`, () => install(installer, source, scope)],
    ...nodes.map((node): Step => [`Run it on Node ${versionOf(node)}`, () => runMainJob(node, command)]),
  ];
}

try {
  process.env.CHROMIUM_PATH = await ensureChromium();
  await runSteps([
    ['Fetch npm, for the test’s registry', () => npm(process.execPath, folder, 'pack', `npm@${GUARDED_NPM}`)],
    ['npm pack', () => npm(process.execPath, CHECKOUT, 'pack', `--pack-destination=${folder}`)],
    ...stepsFor('the tarball globally', process.execPath, tarball, 'global'),
    ...stepsFor('a Git URL in a project', nodes.at(-1) ?? process.execPath, gitUrl, 'project'),
  ]);
} finally {
  execFileSync('chmod', ['-R', 'u+w', folder]);
  rmSync(folder, { recursive: true, force: true });
}
