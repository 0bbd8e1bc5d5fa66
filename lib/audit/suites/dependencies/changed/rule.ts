import type { FindingDraft } from '@/lib/audit/model/rule';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';
import { listing } from '../listing';
import { CHANGE_KINDS, treeChanges, type ChangeKind } from './tree-changes';

function findingsOf(changes: [ChangeKind, string[]][]): FindingDraft[] {
  const [worst] = changes;
  if (!worst) return [];
  const [kind, [example]] = worst;
  const counts = changes.map(([name, described]) => `${name}: ${described.length}`).join('; ');
  const message = `Its dependencies differ from the approved ones (${counts}). First: ${example}.`;
  const facts = Object.fromEntries(changes.map(([name, described]) => [name, listing(described)]));
  return [finding('tree', CHANGE_KINDS[kind], message, facts)];
}

export const changed = inspectionRule('dependencies', {
  id: 'dependencies.changed',
  suite: 'dependencies',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-494', 'CWE-1357'],
  owasp: ['MCP04:2025'],
  reads: ['approvedTraits'],
  doc: {
    title: 'The dependency tree differs from the approved one',
    why: 'Code that nobody reviewed arrives through dependencies. Other bytes under the same version, and an npm package that gains an install script, are high. A new package with an install script, or from outside the registry, is medium. A routine update is low.',
    example: 'A patch release of a colour library now has a postinstall script.',
    remedy: 'Read what changed in the packages named first, then approve the new tree or keep the old one.',
  },
  check({ packages, gaps }, { approvedTraits }) {
    const approved = approvedTraits?.dependencies;
    if (!approved) return { notApplicable: 'There is no approved dependency tree to compare with.' };
    const findings = findingsOf([...treeChanges(packages, approved)]);
    return gaps.length > 0 && !approved.partial ? { findings, gap: gaps.join(' ') } : findings;
  },
});
