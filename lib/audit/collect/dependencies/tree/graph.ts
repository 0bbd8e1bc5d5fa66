import { MAX_PACKAGES, packageKey, type Dependency } from '@/lib/audit/model/dependencies';
import { compareText } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';

export interface PackageNode extends Omit<Dependency, 'needs' | 'direct'> {
  /** Keys of other nodes. One that names none is ignored. */
  needs: string[];
}

/** What one lockfile or installation holds, under whatever keys suit its format. */
export interface Graph {
  readFrom: string;
  nodes: Map<string, PackageNode>;
  direct: string[];
  gaps?: string[];
}

const NAME_CHARS = 256;

/** Without what only development needs. */
export function reachable(graph: Graph): Graph {
  const seen = new Set(graph.direct);
  for (const key of seen) for (const needed of graph.nodes.get(key)?.needs ?? []) seen.add(needed);
  return { ...graph, nodes: new Map([...graph.nodes].filter(([key]) => seen.has(key))) };
}

/** For a format that does not say what the server itself asks for: whatever nothing else needs. */
export function unneeded(nodes: Graph['nodes']): string[] {
  const needed = new Set([...nodes.values()].flatMap(({ needs }) => needs));
  return [...nodes.keys()].filter((key) => !needed.has(key));
}

export function dependencyOf({ needs: _needs, ...node }: PackageNode): Dependency {
  const { name, version, licence, integrity, file } = node;
  const bounded = {
    ...node,
    name: shorten(name, NAME_CHARS),
    // Some lockfiles put an address here, and that may hold a password.
    version: /^[\w.:~+!^-]{1,256}$/.test(version) ? version : 'unknown',
    licence: licence ? shorten(licence, 100) : undefined,
    integrity: /^\w{1,10}[-:][\w+/=]{16,128}$/.test(integrity ?? '') ? integrity : undefined,
    file: /^[\w.!+-]{1,256}$/.test(file ?? '') ? file : undefined,
  };
  // Drops the fields that are undefined, which would hide another copy's when the two are merged.
  return JSON.parse(JSON.stringify(bounded)) as Dependency;
}

/** One sorted list, with each version once however often it is installed. */
export function flatten(graphs: readonly Graph[]): { packages: Dependency[]; gaps: string[] } {
  const merged = new Map<string, { entry: Dependency; needs: Set<string> }>();
  const gaps = graphs.flatMap((graph) => graph.gaps ?? []);
  for (const { nodes, direct } of graphs) {
    const entries = new Map([...nodes].map(([key, node]) => [key, dependencyOf(node)]));
    const asked = new Set(direct);
    for (const [key, entry] of entries) {
      const kept = merged.get(packageKey(entry));
      if (kept && areOtherBytes(kept.entry, entry)) gaps.push(`${packageKey(entry)} is there with two hashes.`);
      const needs = kept?.needs ?? new Set<string>();
      for (const needed of nodes.get(key)?.needs.flatMap((at) => entries.get(at) ?? []) ?? []) {
        needs.add(packageKey(needed));
      }
      const both: Dependency = { ...entry, ...kept?.entry, ...(asked.has(key) && { direct: true }) };
      // A local copy must not keep the registry's own from being looked up.
      if (kept && !(kept.entry.origin && entry.origin)) delete both.origin;
      if (kept && !(kept.entry.optional && entry.optional)) delete both.optional;
      merged.set(packageKey(entry), { entry: both, needs });
    }
  }
  if (merged.size > MAX_PACKAGES) gaps.push(`Only ${MAX_PACKAGES} of its ${merged.size} packages are listed.`);
  const sorted = [...merged].sort(([a], [b]) => compareText(a, b)).slice(0, MAX_PACKAGES);
  const positions = new Map(sorted.map(([key], position) => [key, position]));
  const packages = sorted.map(([own, { entry, needs }]) => {
    const found = [...needs].flatMap((key) => (key === own ? [] : (positions.get(key) ?? []))).sort((a, b) => a - b);
    return found.length > 0 ? { ...entry, needs: found } : entry;
  });
  return { packages, gaps };
}

function areOtherBytes({ integrity: a, file }: Dependency, { integrity: b, file: other }: Dependency): boolean {
  return a !== undefined && b !== undefined && file === other && a !== b && a.slice(0, 7) === b.slice(0, 7);
}
