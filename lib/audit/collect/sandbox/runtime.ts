import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { isWithin, realPathOf, statOf } from '../paths';
import { INSIDE, SERVER_LIMITS, type Mount, type SandboxSpec } from './spec';

/** Shows a program's file or folder at its own path, unless the sandbox has it already as part of /usr. */
export function programMounts(...files: string[]): Mount[] {
  return files
    .filter((file) => !isWithin(file, '/usr') && statOf(file))
    .map((file) => ({ source: file, target: file, closed: statSync(file).mode & 0o004 ? [] : [file] }));
}

/** Node's binary, and the libraries beside it for the builds that are not linked statically. */
export function nodeMounts(node: string): Mount[] {
  const lib = path.join(node, '../../lib');
  const shared = statOf(lib)?.isDirectory() && readdirSync(lib).some((name) => name.startsWith('libnode.so'));
  return programMounts(node, ...(shared ? [lib] : []));
}

/** A spec with the defaults filled in. The Node that runs Gatehouse is always on its PATH. */
export function sandboxSpec(given: Pick<SandboxSpec, 'argv'> & Partial<SandboxSpec>): SandboxSpec {
  const node = realPathOf(process.execPath) ?? process.execPath;
  const mounts = [...nodeMounts(node), ...(given.mounts ?? [])];
  return {
    ...{ cwd: INSIDE.work, env: {}, path: [], scratch: [], hiddenPaths: [], limits: SERVER_LIMITS },
    ...given,
    mounts: [...new Map(mounts.map((mount) => [mount.target, mount])).values()],
    links: { node, ...given.links },
  };
}
