import { labelOf } from '@/lib/audit/model/dependencies';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { isObserved } from '@/lib/audit/model/unobserved';
import { counted } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';
import { listing } from '../listing';

export const coverage = inspectionRule('dependencies', {
  id: 'dependencies.coverage',
  suite: 'dependencies',
  version: 1,
  severity: 'low',
  hazard: null,
  asksOutside: true,
  cwe: ['CWE-1357'],
  owasp: ['MCP04:2025'],
  reads: ['advisories'],
  doc: {
    title: 'Advisories do not cover all of the tree',
    why: 'Having no known flaw means little for a package that was not looked up, and nothing for the time after an archive was made.',
    example: 'A dependency comes from a Git repository, or advisories come from last week’s archive.',
    remedy: 'Review those packages yourself, ask the vendor for a lockfile, or import a newer archive.',
  },
  check({ root, packages, gaps }, { advisories }) {
    const findings: FindingDraft[] = [];
    if (gaps.length > 0) {
      findings.push(
        finding('tree', 'low', `Its dependency tree is not fully known. ${gaps.join(' ')}`, { gaps: gaps.join(' ') }),
      );
    }
    const withheld = [...(root ? [root] : []), ...packages].filter(({ origin }) => origin && origin !== 'local');
    if (withheld.length > 0) {
      const message = `Not looked up: ${counted(withheld.length, 'package')} from a private registry, a repository or an address.`;
      const names = withheld.map((entry) => `${labelOf(entry)} (${entry.origin})`);
      findings.push(finding('withheld', 'low', message, { packages: listing(names) }));
    }
    const sources = isObserved(advisories) ? advisories.sources : [];
    const archives = sources.flatMap((one) => (one.kind === 'archive' ? [`${one.ecosystem} as of ${one.asOf}`] : []));
    if (archives.length > 0 && archives.length === sources.length) {
      const message = `Advisories come from an imported archive: ${archives.join(', ')}. Later ones are not known.`;
      findings.push(finding('archive', 'info', message, { source: 'imported archive' }));
    }
    return findings;
  },
});
