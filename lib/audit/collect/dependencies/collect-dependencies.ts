import path from 'node:path';
import type { Dependencies } from '@/lib/audit/model/dependencies';
import type { Artifact } from '@/lib/audit/model/snapshot';
import { isObserved } from '@/lib/audit/model/unobserved';
import type { Collector, InspectContext } from '../inspect-context';
import { confinementOf } from '../local/confinement';
import { planCommand } from '../local/plan-command';
import { statOf } from '../paths';
import { isPythonLockfile, parsePythonLockfile } from '../pypi/lockfile';
import { launchArguments } from '../sandbox/launch-inputs';
import { dependencyOf, flatten, type Graph } from './tree/graph';
import { readNpmLock } from './tree/npm-lock';
import { markPrivateScopes, privateScopes } from './tree/private-registries';
import { projectTree, type Installation } from './tree/project-tree';
import { graphOfResolution } from './tree/python-locks';

/** Raised whenever the same files could give another tree. */
const VERSION = 1;
const RESOLVED = 'the resolved lockfile';

interface Found {
  graphs: Graph[];
  gaps: string[];
  distribution?: Dependencies['distribution'];
}

function installationOf({ subject: { settings, credentials }, options }: InspectContext): Installation | null {
  const { source } = settings;
  const confinement = confinementOf(options);
  const plan =
    source.type === 'command'
      ? planCommand({ ...source, args: launchArguments(source.args, credentials) }, confinement)
      : null;
  const [first] = source.type === 'folder' ? [confinement.admit(path.resolve(source.path))] : (plan?.files ?? []);
  if (first === undefined) return null;
  const folder = statOf(first)?.isDirectory() ? first : path.dirname(first);
  const chosen = plan?.interpreter?.environment;
  return {
    folder,
    confinement,
    environments: chosen ? [chosen] : ['.venv', 'venv'].map((name) => path.join(folder, name)),
  };
}

async function find(context: InspectContext): Promise<Found> {
  const { lockfile, type } = context.artifact;
  if (type === 'oci') {
    const [{ inspectedImage }, { rootFileSystem }, { imageTree }] = await Promise.all([
      import('../oci/layers'),
      import('../oci/root-file-system'),
      import('./tree/image-tree'),
    ]);
    return imageTree(await rootFileSystem(await inspectedImage(context), context.options));
  }
  if (lockfile === null) {
    const found = await projectTree(await context.contents(), installationOf(context));
    const looksEmpty = found.gaps.length === 0 && found.graphs.every(({ nodes }) => nodes.size === 0);
    return looksEmpty && context.isUnresolved ? { ...found, gaps: ['Its dependencies could not be resolved.'] } : found;
  }
  const graph = isPythonLockfile(lockfile)
    ? graphOfResolution(parsePythonLockfile(lockfile), RESOLVED)
    : readNpmLock(lockfile, RESOLVED);
  return { graphs: [graph], gaps: [] };
}

/** A package's lockfile is that of an empty project which asks for the package. */
function takeRoot(graph: Graph | undefined, { type }: Artifact): Dependencies['root'] {
  const [key = ''] = graph?.direct ?? [];
  const node = graph?.nodes.get(key);
  if (!graph || !node || graph.readFrom !== RESOLVED || (type !== 'npm' && type !== 'pypi')) return null;
  graph.nodes.delete(key);
  graph.direct = [...node.needs, ...graph.direct.slice(1)];
  return dependencyOf(node);
}

async function treeOf(context: InspectContext, scopes: ReadonlySet<string>): Promise<Dependencies> {
  const { graphs, gaps, distribution } = await find(context);
  for (const graph of graphs) markPrivateScopes(graph, scopes);
  const root = takeRoot(graphs[0], context.artifact);
  const flat = flatten(graphs);
  return {
    root,
    readFrom: [...new Set(graphs.map(({ readFrom }) => readFrom))],
    packages: flat.packages,
    ...(distribution && { distribution }),
    gaps: [...gaps, ...flat.gaps].slice(0, 10),
  };
}

export const collectDependencies: Collector<'dependencies'> = async (context) => {
  const { artifact, options } = context;
  const scopes = await privateScopes();
  const collect = (): Promise<Dependencies> => treeOf(context, scopes);
  // Only an image's digest covers all that its tree is read from, and only an image is costly to read.
  const tree = await (artifact.type === 'oci'
    ? context.cached('dependencies', [VERSION, artifact.hash, [...scopes].sort()], Infinity, collect)
    : collect());
  if (options.vendorSbom === undefined || !isObserved<Dependencies>(tree)) return tree;
  return { ...tree, vendorSbom: (await import('./vendor-sbom')).describeVendorSbom(options.vendorSbom, tree) };
};
