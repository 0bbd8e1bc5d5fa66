import { parse as parseToml } from 'smol-toml';
import { decode } from '@/lib/audit/import/document/decode';
import { listAt, valueAt } from '@/lib/audit/import/values';
import type { Contents } from '../../contents/contents';
import { MEGABYTE } from '../../limits';
import type { Confinement } from '../../local/confinement';
import { readRequirements, requirementLines } from '../../local/python-project';
import { isRegistrySpec } from '../../npm/lockfile';
import { fieldsAt } from './fields';
import type { Graph } from './graph';
import { installedInEnvironment, installedModules } from './installed-in-folder';
import { readNpmLock } from './npm-lock';
import { graphOfRequirements, readPoetryLock, readUvLock } from './python-locks';

const MAX_LOCK_MEGABYTES = 16;
const OTHER_MANIFESTS = [
  'go.mod',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
  'Gemfile',
  'composer.json',
  'deno.json',
];
const OTHER_PYTHON_MANIFESTS = ['setup.py', 'Pipfile', 'environment.yml'];

/** Where a project lies on this machine, with what is installed for it. */
export interface Installation {
  folder: string;
  environments: string[];
  confinement: Confinement;
}

type Reader = (text: string, name: string) => Graph | Promise<Graph>;

interface Project {
  has(name: string): boolean;
  /** Null for a file that is absent. One that cannot be read also leaves a gap. */
  parse<Value>(name: string, read: (text: string, name: string) => Value | Promise<Value>): Promise<Value | null>;
  gaps: string[];
}

function projectOf({ files, read }: Pick<Contents, 'files' | 'read'>): Project {
  const sizes = new Map(files.map((file) => [file.path, file.size]));
  const gaps: string[] = [];
  return {
    gaps,
    has: (name) => sizes.has(name),
    async parse(name, parse) {
      const size = sizes.get(name);
      if (size === undefined) return null;
      const isTooLarge = size > MAX_LOCK_MEGABYTES * MEGABYTE;
      try {
        if (!isTooLarge) return await parse(decode(await read(name)), name);
      } catch {
        // The parser's message may quote an address with a password.
      }
      gaps.push(
        isTooLarge
          ? `${name} is over ${MAX_LOCK_MEGABYTES} MB.`
          : `${name} is damaged, or in a format that is not known.`,
      );
      return null;
    },
  };
}

async function firstOf(project: Project, readers: Record<string, Reader>): Promise<Graph | null> {
  for (const [name, reader] of Object.entries(readers)) {
    const graph = await project.parse(name, reader);
    if (graph) return graph;
  }
  return null;
}

async function npmGraph(project: Project, installation: Installation | null): Promise<Graph | null> {
  const manifest = await project.parse('package.json', (text): unknown => JSON.parse(text));
  const readLock: Reader = (text, name) => readNpmLock(text, name, manifest);
  const locked = await firstOf(project, {
    'npm-shrinkwrap.json': readLock,
    'package-lock.json': readLock,
    'pnpm-lock.yaml': async (text, name) => (await import('./pnpm-lock')).readPnpmLock(text, name),
    'yarn.lock': async (text, name) => (await import('./yarn-lock')).readYarnLock(text, name, manifest),
  });
  const declared = Object.entries(fieldsAt(manifest, 'dependencies'));
  const names = new Set([...(locked?.nodes.values() ?? [])].map(({ name }) => name));
  const isPlain = (range: unknown): boolean =>
    typeof range === 'string' && !range.startsWith('npm:') && isRegistrySpec(range);
  const isCurrent = locked
    ? declared.every(([name, range]) => names.has(name) || !isPlain(range))
    : declared.length === 0;
  if (isCurrent) return locked;
  const installed = installation && (await installedModules(installation.folder, manifest, installation.confinement));
  if (installed?.nodes.size) return installed;
  project.gaps.push(
    locked
      ? `${locked.readFrom} lacks packages that package.json names.`
      : 'Its npm dependencies are neither locked nor installed.',
  );
  return locked;
}

async function pythonGraph(project: Project, installation: Installation | null): Promise<Graph | null> {
  const settings = await project.parse('pyproject.toml', (text) => parseToml(text));
  const declared = [
    ...listAt(valueAt(settings, 'project'), 'dependencies').map(String),
    ...Object.keys(fieldsAt(settings, 'tool', 'poetry', 'dependencies')).filter((name) => name !== 'python'),
  ];
  const locked = await firstOf(project, {
    'uv.lock': readUvLock,
    'poetry.lock': (text, name) => readPoetryLock(text, name, declared),
  });
  if (locked) return locked;
  // Requirements may leave out what they bring in, so what is installed comes first.
  for (const environment of installation?.environments ?? []) {
    const installed = installation && (await installedInEnvironment(environment, installation.confinement));
    if (installed) return installed;
  }
  const pinned = await project.parse('requirements.txt', (text, name) =>
    graphOfRequirements(installation ? readRequirements(installation.folder) : requirementLines(text), name),
  );
  if (!pinned?.nodes.size && declared.length > 0)
    project.gaps.push('Its Python dependencies are neither locked nor installed.');
  return pinned;
}

/** The tree of a folder or a repository, from its own lockfiles or else from what is installed for it. */
export async function projectTree(
  contents: Pick<Contents, 'files' | 'read'>,
  installation: Installation | null,
): Promise<{ graphs: Graph[]; gaps: string[] }> {
  const project = projectOf(contents);
  const graphs = [await npmGraph(project, installation), await pythonGraph(project, installation)];
  const manifests = [...OTHER_MANIFESTS, ...(graphs[1] || project.has('pyproject.toml') ? [] : OTHER_PYTHON_MANIFESTS)];
  const unread = manifests.filter(project.has).map((name) => `The dependencies in ${name} are not read.`);
  return { graphs: graphs.filter((graph) => graph !== null), gaps: [...project.gaps, ...unread] };
}
