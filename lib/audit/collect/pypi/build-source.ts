import { chmod, copyFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { buildOnce } from '../cache';
import { CollectError } from '../collect-error';
import { BUILD_LIMITS, INSTALL_TIMEOUT_MS } from '../install-limits';
import { requireSandbox } from '../sandbox/probe';
import { runInSandbox } from '../sandbox/run';
import { programMounts, sandboxSpec } from '../sandbox/runtime';
import type { Mount } from '../sandbox/spec';
import { makeStagingFolder } from '../sandbox/staging';
import { ENVIRONMENT_BIN, ENVIRONMENT_PYTHON, mountEnvironment } from './environment';
import { cachedPathOf, fetchPinned, type CachedFile } from './files';
import { FILE_NAME, type Distribution } from './lockfile';
import { runScript, type Job } from './pip';
import { entriesOf } from './pythons';
import { BUILD_WHEEL, READ_PYPROJECT } from './scripts';

const [SOURCE_FOLDER, OUTPUT] = ['/sandbox/source', '/sandbox/built'];

const buildSystemSchema = z.object({
  requires: z.array(z.string()).max(100).default(['setuptools']),
  'build-backend': z.string().default('setuptools.build_meta:__legacy__'),
  'backend-path': z.array(z.string()).max(100).default([]),
});
type BuildSystem = z.infer<typeof buildSystemSchema>;

async function buildSystemOf(source: CachedFile, job: Job): Promise<BuildSystem> {
  const text = await runScript(READ_PYPROJECT, [cachedPathOf(source, job)], job);
  try {
    return buildSystemSchema.parse(parseToml(text)['build-system'] ?? {});
  } catch {
    throw new CollectError('install-failed', `${source.filename} has a malformed pyproject.toml.`);
  }
}

export async function buildRequirements(source: CachedFile, job: Job): Promise<string[]> {
  const { requires, 'build-backend': backend } = await buildSystemOf(source, job);
  // An older setuptools asks for it only once the build has begun.
  return backend.startsWith('setuptools.') ? [...requires, 'wheel'] : requires;
}

/** The wheel of a cached source archive, built once, offline in the sandbox, with these tools. */
export async function builtWheel(source: CachedFile, tools: Distribution[], job: Job): Promise<string> {
  const { python, options } = job;
  const toolsKey = tools.map(({ sha256 }) => sha256).join(' ');
  const key = ['built', process.arch, python.program, source.sha256, toolsKey].join(' ');
  const folder = await buildOnce(key, options, async (destination) => {
    await requireSandbox();
    await fetchPinned(tools, job);
    const mounts = await mountEnvironment(toolsKey, async () => tools.map((tool) => cachedPathOf(tool, job)), job);
    options.onProgress?.(`Building ${source.filename} offline in the sandbox`);
    const staging = await makeStagingFolder();
    try {
      // One file is all that the build can write to on a real disk, and the limit on a file's size bounds it.
      const output = path.join(staging, 'wheel');
      await writeFile(output, '');
      await chmod(output, 0o666);
      const name = await build(source, [...mounts, { source: output, target: OUTPUT, writable: true }], job);
      await copyFile(output, path.join(destination, name));
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  });
  return entriesOf(folder)[0] ?? '';
}

async function build(source: CachedFile, mounts: Mount[], job: Job): Promise<string> {
  const { python, options } = job;
  const system = await buildSystemOf(source, job);
  const archive = `${SOURCE_FOLDER}/${source.filename}`;
  const spec = sandboxSpec({
    argv: [ENVIRONMENT_PYTHON, '-c', BUILD_WHEEL, archive, OUTPUT, system['build-backend'], ...system['backend-path']],
    path: [ENVIRONMENT_BIN],
    mounts: [
      ...mounts,
      ...programMounts(path.join(python.program, `../../include/python${python.version}`)),
      { source: cachedPathOf(source, job), target: archive },
    ],
    hiddenPaths: options.hiddenPaths,
    limits: BUILD_LIMITS,
  });
  const signals = [AbortSignal.timeout(INSTALL_TIMEOUT_MS), ...(options.signal ? [options.signal] : [])];
  const { stdout, stderr, exceeded } = await runInSandbox(spec, AbortSignal.any(signals));
  const name = stdout.trim().split('\n').at(-1) ?? '';
  if (!exceeded && FILE_NAME.test(name) && name.endsWith('.whl')) return name;
  const cause = exceeded ?? 'it may need the network, a compiler or a system library';
  const fix = 'Publish a wheel of it to your index, or audit a command that starts it from a virtual environment.';
  throw new CollectError('install-failed', `${source.filename} cannot be built offline: ${cause}. ${fix}`, stderr);
}
