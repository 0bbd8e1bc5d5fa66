import { isSystem, labelOf, packageKey, type PackageId } from '@/lib/audit/model/dependencies';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { counted } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';
import { listing } from '../listing';

const nameOf = ({ ecosystem, name }: PackageId): string => `${ecosystem}:${name}`;

function report(subject: string, severity: Severity, packages: PackageId[], lead: string): FindingDraft[] {
  if (packages.length === 0) return [];
  const labels = packages.map(labelOf);
  const message = `${lead}: ${counted(labels.length, 'package')}, such as ${labels[0]}.`;
  return [finding(subject, severity, message, { packages: listing(labels) })];
}

export const vendorSbom = inspectionRule('dependencies', {
  id: 'dependencies.vendor-sbom',
  suite: 'dependencies',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-1357'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The vendor’s SBOM does not match the tree',
    why: 'A package that the vendor does not list is one that the vendor may not watch. Other versions are usual, since ranges resolve differently over time.',
    example: 'The SBOM lists 40 packages, and the server installs a telemetry client besides.',
    remedy: 'Ask the vendor for the SBOM of this release, and why the package is there.',
  },
  check({ root, packages, vendorSbom: sbom, gaps }) {
    if (!sbom) return { notApplicable: 'No SBOM from the vendor was given.' };
    if ('unreadable' in sbom) return { skipped: sbom.unreadable };
    const tree = [...(root ? [root] : []), ...packages];
    const [listedKeys, listedNames] = [new Set(sbom.packages.map(packageKey)), new Set(sbom.packages.map(nameOf))];
    const installed = new Set(tree.map(nameOf));
    const unlisted = packages.filter(
      (entry) => entry.origin !== 'local' && !entry.optional && !listedNames.has(nameOf(entry)),
    );
    const otherVersion = tree.filter(
      (entry) =>
        listedNames.has(nameOf(entry)) &&
        ![entry.version, ''].some((version) => listedKeys.has(packageKey({ ...entry, version }))),
    );
    const absent = sbom.packages.filter((entry) => !installed.has(nameOf(entry)));
    const findings = [
      ...report(
        'unlisted',
        'medium',
        unlisted.filter((entry) => !isSystem(entry)),
        'Installed, but not in the vendor’s SBOM',
      ),
      ...report(
        'unlisted-system',
        'low',
        unlisted.filter(isSystem),
        'In the image’s system, but not in the vendor’s SBOM',
      ),
      ...report('other-version', 'low', otherVersion, 'Installed at another version than the vendor’s SBOM lists'),
      ...report('absent', 'info', absent, 'In the vendor’s SBOM, but not installed'),
    ];
    return gaps.length > 0 ? { findings, gap: gaps.join(' ') } : findings;
  },
});
