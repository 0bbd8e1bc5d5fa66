import { z } from 'zod';
import { canonicalJson } from '@/lib/platform/hash';
import { CollectError } from '../collect-error';
import { parseJson } from '../parse-json';
import { NOT_FROM_REGISTRY } from './npm-cli';

const ranges = z.record(z.string(), z.string()).optional();
const platforms = z.union([z.string(), z.array(z.string())]).optional();

/** Only what decides the tree. Deprecation notices, funding and licences come and go with the registry's mood. */
const entrySchema = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  integrity: z.string().optional(),
  resolved: z.string().optional(),
  link: z.boolean().optional(),
  bin: ranges,
  dependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  peerDependenciesMeta: z.record(z.string(), z.unknown()).optional(),
  bundleDependencies: z.array(z.string()).optional(),
  inBundle: z.boolean().optional(),
  optional: z.boolean().optional(),
  peer: z.boolean().optional(),
  hasInstallScript: z.boolean().optional(),
  os: platforms,
  cpu: platforms,
  libc: platforms,
});
const lockfileSchema = z.object({ packages: z.record(z.string(), entrySchema) });
export type Lockfile = z.infer<typeof lockfileSchema>;

export const PACKAGE_NAME = /^(@[\w~][\w.~-]*\/)?[\w~][\w.~-]*$/;
const MAX_PACKAGES = 5000;
/** The scripts that npm runs when it installs a package, in order. */
export const INSTALL_EVENTS = ['preinstall', 'install', 'postinstall'];

/** The name that a package is installed under, from its folder in a tree. */
export const packageAt = (location: string): string => location.replace(/.*node_modules\//, '');

/** A version, a range or a tag, or an alias for another registry package: not a path, an archive or an address. */
export function isRegistrySpec(spec: string): boolean {
  const range = spec.replace(/^npm:(@[\w.~-]+\/)?[\w.~-]+(@|$)/, '');
  return /^[\w\s.^~<>=|*+-]*$/.test(range) && !/^\s*\.|\.(tgz|tar(\.gz)?)\s*$/i.test(range);
}

function isPackageFolder(location: string): boolean {
  const [before, ...names] = `/${location}`.split('/node_modules/');
  return before === '' && names.every((name) => PACKAGE_NAME.test(name));
}

/** Refuses a tree with anything in it that the registry did not give, by hash. */
export function parseLockfile(text: string): Lockfile {
  const lockfile = parseJson(text, lockfileSchema);
  if (!lockfile) {
    throw new CollectError('install-failed', 'The lockfile cannot be read. Audit the server without the earlier pin.');
  }
  const entries = Object.entries(lockfile.packages).filter(([location]) => location !== '');
  if (entries.length > MAX_PACKAGES) {
    throw new CollectError('too-large', `The package depends on more than ${MAX_PACKAGES} others.`);
  }
  for (const [location, entry] of entries) {
    const fromRegistry = entry.integrity !== undefined && entry.version !== undefined && isRegistrySpec(entry.version);
    if (!isPackageFolder(location) || entry.link || entry.resolved || !(fromRegistry || entry.inBundle)) {
      throw new CollectError('install-failed', `${location} cannot be installed. ${NOT_FROM_REGISTRY}`);
    }
  }
  return lockfile;
}

/** The same tree always gives the same text. */
export function lockfileText(lockfile: Lockfile): string {
  return JSON.stringify(JSON.parse(canonicalJson({ lockfileVersion: 3, ...lockfile })), null, 2);
}

export function rootDependencies(lockfile: Lockfile): Record<string, string> {
  return lockfile.packages['']?.dependencies ?? {};
}
