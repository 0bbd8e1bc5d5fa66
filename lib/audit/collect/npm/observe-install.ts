import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { stepSchema, type BehaviourEvent, type Step } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { recall, remember } from '../cache';
import { parseJson } from '../parse-json';
import { clip } from '../runtime/lab/bounds';
import type { Lab } from '../runtime/lab/lab';
import { withLab } from '../runtime/lab/with-lab';
import { buildWorld } from '../runtime/world/build-world';
import type { World } from '../runtime/world/world';
import { INSIDE, startedByRoot, UNPRIVILEGED_ID } from '../sandbox/spec';
import { changeOwner } from '../sandbox/staging';
import { unpackTree } from './install';
import { scriptedLocations, scriptSpec, withinLimits, withStagingFolder } from './install-scripts';
import { INSTALL_EVENTS, lockfileText, packageAt, type Lockfile } from './lockfile';
import type { NpmCli } from './npm-cli';

interface Script {
  location: string;
  label: string;
  command: string;
  env: Record<string, string>;
}

/** Raise it when the lab would show something else, so that cached steps are not reused. */
const VERSION = 1;
const SCRIPT_SECONDS = 60;
const MAX_EVENTS = 200;
const LOG_CHARS = 4096;
/** In a subshell, because what the first process becomes is taken for the launch and not shown. */
const RUN_SCRIPT = 'PATH="$PWD/node_modules/.bin:$PATH"; (eval "$1"); exit';
const manifestSchema = z.object({ scripts: z.record(z.string(), z.unknown()).catch({}) });

/** What a tree's install scripts do, watched on a throwaway copy in which none has run yet. */
export async function observeInstall(lockfile: Lockfile, label: string, options: CollectOptions): Promise<Step[]> {
  if (!Object.values(lockfile.packages).some((entry) => entry.hasInstallScript)) return [];
  const key = ['install steps', VERSION, process.arch, process.versions.modules, lockfileText(lockfile)].join(' ');
  const cached = parseJson((await recall(options.cacheDir, key)) ?? '', z.array(stepSchema));
  if (cached) return cached;
  const steps = await withStagingFolder(async (staging) => {
    const tree = path.join(staging, 'tree');
    await mkdir(tree);
    return observeScripts(await unpackTree(lockfile, label, tree, options), lockfile, tree, options);
  });
  await remember(options.cacheDir, key, JSON.stringify(steps));
  return steps;
}

/** Runs the scripts of an unpacked tree, which they may change. */
async function observeScripts(npm: NpmCli, lockfile: Lockfile, tree: string, options: CollectOptions): Promise<Step[]> {
  // All are read before any runs, because a script could rewrite another's manifest.
  const found = await Promise.all(scriptedLocations(lockfile, tree).map((at) => scriptsAt(at, lockfile, tree)));
  const scripts = found.flat();
  if (scripts.length === 0) return [];
  options.onProgress?.('Watching install scripts in the sandbox');
  if (startedByRoot()) await changeOwner(tree, UNPRIVILEGED_ID);
  const spec = {
    ...scriptSpec(npm, ['sh'], tree, options),
    cwd: INSIDE.work,
    path: [`${INSIDE.package}/node_modules/.bin`, `${npm.root}/node_modules/@npmcli/run-script/lib/node-gyp-bin`],
  };
  const world = buildWorld(spec, { credentialNames: [], seedFiles: [] });
  const steps: Step[] = [];
  await withinLimits(spec, tree, options.signal, (signal) =>
    withLab(spec, world, async (lab) => {
      for (const script of scripts) if (!signal.aborted) steps.push(await runScript(lab, world, script, signal));
      return null;
    }),
  );
  return steps;
}

async function scriptsAt(location: string, lockfile: Lockfile, tree: string): Promise<Script[]> {
  const manifest = await readFile(path.join(tree, location, 'package.json'), 'utf8').catch(() => '');
  const scripts = parseJson(manifest.replace(/^\uFEFF/, ''), manifestSchema)?.scripts ?? {};
  if (!scripts.install && !scripts.preinstall && existsSync(path.join(tree, location, 'binding.gyp'))) {
    scripts.install = 'node-gyp rebuild';
  }
  const name = packageAt(location);
  const version = lockfile.packages[location]?.version ?? '';
  return INSTALL_EVENTS.flatMap((stage) => {
    const command = scripts[stage];
    if (typeof command !== 'string' || command.includes('\0')) return [];
    const env = {
      INIT_CWD: INSIDE.package,
      npm_lifecycle_event: stage,
      npm_package_name: name,
      npm_package_version: version,
      npm_package_json: path.join(INSIDE.package, location, 'package.json'),
    };
    return [{ location, label: `${name} ${stage}`, command, env }];
  });
}

async function runScript(lab: Lab, world: World, script: Script, signal: AbortSignal): Promise<Step> {
  const argv = ['sh', '-c', RUN_SCRIPT, 'sh', script.command];
  const child = await lab.start({ argv, env: script.env, cwd: path.join(INSIDE.package, script.location) });
  const stop = (): void => void child.stop(`it ran for over ${SCRIPT_SECONDS} s`);
  const timer = setTimeout(stop, SCRIPT_SECONDS * 1000);
  signal.addEventListener('abort', stop);
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (stdout = (stdout + chunk).slice(-16 * LOG_CHARS)));
  child.stdin.end();
  const { exceeded } = await child.ended;
  clearTimeout(timer);
  signal.removeEventListener('abort', stop);
  const events = await lab.drain();
  const kept = new Set(events.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_EVENTS));
  const printed = stdout + child.stderr() + (exceeded ? `\nGatehouse stopped the script: ${exceeded}.` : '');
  return {
    phase: 'install',
    label: script.label,
    call: null,
    events: events.filter((event) => kept.has(event)),
    omittedEvents: events.length - kept.size,
    log: clip(world.stable(printed), LOG_CHARS),
    logged: world.carriedIn(printed),
  };
}

/** Lowest first. A build writes many files of its own and runs many programs. */
function rankOf(event: BehaviourEvent): number {
  if (event.type === 'file') return event.decoy ? 0 : event.realPath.startsWith(`${INSIDE.package}/`) ? 4 : 2;
  return event.carried.decoys.length > 0 ? 0 : event.type === 'process' ? 3 : 1;
}
