import { packageKey, type Dependencies, type PackageId } from '@/lib/audit/model/dependencies';
import { readSbom } from '@/lib/audit/sbom/read-sbom';
import { compareText } from '@/lib/audit/snapshot/json';
import { messageOf } from '@/lib/platform/errors';
import { normalName } from '../pypi/requirement';

/** The SBOM in the tree's terms. An entry with no package URL is taken for the tree's package of that name. */
export function describeVendorSbom(text: string, { root, packages }: Dependencies): Dependencies['vendorSbom'] {
  const spelled = (entry: PackageId): PackageId =>
    entry.ecosystem === 'pypi' ? { ...entry, name: normalName(entry.name) } : entry;
  const tree = [...(root ? [root] : []), ...packages];
  const present = new Set(tree.map(({ ecosystem, name }) => `${ecosystem}:${name}`));
  const ecosystems = [...new Set(tree.map(({ ecosystem }) => ecosystem))];
  try {
    const sbom = readSbom(text);
    const identified = sbom.packages.map(({ ecosystem, name, version }) =>
      ecosystem
        ? [spelled({ ecosystem, name, version })]
        : ecosystems
            .map((guess) => spelled({ ecosystem: guess, name, version }))
            .filter((entry) => present.has(`${entry.ecosystem}:${entry.name}`)),
    );
    const distinct = [...new Map(identified.flat().map((entry) => [packageKey(entry), entry]))];
    return {
      format: sbom.format,
      packages: distinct.sort(([a], [b]) => compareText(a, b)).map(([, entry]) => entry),
      unidentified: identified.filter((entries) => entries.length === 0).length,
    };
  } catch (error) {
    return { unreadable: messageOf(error) };
  }
}
