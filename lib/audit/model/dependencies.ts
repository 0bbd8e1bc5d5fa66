import { z } from 'zod';

/** `deb` and `apk` are an image's system packages. */
const ECOSYSTEMS = ['npm', 'pypi', 'deb', 'apk'] as const;
export const ecosystemSchema = z.enum(ECOSYSTEMS);
export type Ecosystem = z.infer<typeof ecosystemSchema>;

export const MAX_PACKAGES = 20_000;

export const packageIdSchema = z.object({
  ecosystem: ecosystemSchema,
  /** A Python name is normalised. */
  name: z.string(),
  version: z.string(),
});
export type PackageId = z.infer<typeof packageIdSchema>;

const dependencySchema = packageIdSchema.extend({
  /** `sha512-BASE64` or `sha256:HEX`, where the tree names the one file that is installed. */
  integrity: z.string().optional(),
  /** That file, where one version has several, as Python's wheels do. */
  file: z.string().optional(),
  /** The server asks for it itself. */
  direct: z.literal(true).optional(),
  /** What it brings in, as positions in `packages`. */
  needs: z.array(z.number()).optional(),
  /** It is not installed everywhere, as with a binary for one platform. */
  optional: z.literal(true).optional(),
  installScript: z.literal(true).optional(),
  /** Absent for the default registry. The name of any other package is never sent out, and has no public advisories. */
  origin: z.enum(['private-registry', 'git', 'url', 'local']).optional(),
  licence: z.string().optional(),
  /** A system package's source package, under which its advisories are filed. */
  builtFrom: z.object({ name: z.string(), version: z.string() }).optional(),
});
export type Dependency = z.infer<typeof dependencySchema>;

export const dependenciesSchema = z.object({
  /** The server's own package, when it comes from a registry. */
  root: dependencySchema.nullable(),
  /** What the tree was read from, such as `pnpm-lock.yaml`. */
  readFrom: z.array(z.string()),
  /** Each version once, in order of ecosystem, name and version. Packages for development only are left out. */
  packages: z.array(dependencySchema),
  /** An image's system, as its os-release file names it: `debian` and `12`. */
  distribution: z.object({ id: z.string(), version: z.string() }).optional(),
  /** Why the tree may lack something. */
  gaps: z.array(z.string()),
  /** What the vendor's SBOM lists, or why it cannot be read. Absent when none was given. */
  vendorSbom: z
    .union([
      z.object({ format: z.string(), packages: z.array(packageIdSchema), unidentified: z.number() }),
      z.object({ unreadable: z.string() }),
    ])
    .optional(),
});
export type Dependencies = z.infer<typeof dependenciesSchema>;

export const dependenciesTraitsSchema = z.object({
  /** By `npm:name@version`: the start of its hash, `file=NAME`, and the words `install-script` and its origin where they apply. */
  packages: z.record(z.string(), z.string()).default({}),
  /** Not all of the tree could be read. */
  partial: z.literal(true).optional(),
});
export type DependenciesTraits = z.infer<typeof dependenciesTraitsSchema>;

/** 128 bits or more in either notation: too many to forge, and short enough to read past. */
const HASH_CHARS = 32;

export function packageKey({ ecosystem, name, version }: PackageId): string {
  return `${ecosystem}:${name}@${version}`;
}

export const isSystem = ({ ecosystem }: PackageId): boolean => ecosystem === 'deb' || ecosystem === 'apk';

export const algorithmOf = (hash: string): string => hash.split(/[-:]/, 1)[0] ?? '';

/** The algorithm and the start of the hash. */
export function shortHash(integrity: string): string {
  return integrity.slice(0, integrity.search(/[-:]/) + 1 + HASH_CHARS);
}

export function dependenciesTraits({ packages, gaps }: Dependencies): DependenciesTraits {
  const words = ({ integrity, file, installScript, origin }: Dependency): string =>
    [integrity && shortHash(integrity), file && `file=${file}`, installScript && 'install-script', origin]
      .filter(Boolean)
      .join(' ');
  return {
    packages: Object.fromEntries(packages.map((entry) => [packageKey(entry), words(entry)])),
    ...(gaps.length > 0 && { partial: true }),
  };
}

export function labelOf({ name, version }: Pick<PackageId, 'name' | 'version'>): string {
  return `${name}@${version}`;
}

/** Gives the shortest chain that brings in the package at a position: a direct dependency first, itself last. */
export function chainsOf(packages: readonly Dependency[]): (position: number) => Dependency[] {
  const parents = new Map<number, number | null>();
  packages.forEach(({ direct }, position) => direct && parents.set(position, null));
  // A Map's iterator sees entries that are added on the way, which makes this a breadth-first walk.
  for (const position of parents.keys()) {
    for (const child of packages[position]?.needs ?? []) if (!parents.has(child)) parents.set(child, position);
  }
  return (position) => {
    const chain: Dependency[] = [];
    for (let at: number | null | undefined = position; typeof at === 'number'; at = parents.get(at)) {
      const entry = packages[at];
      if (entry) chain.push(entry);
    }
    return chain.reverse();
  };
}
