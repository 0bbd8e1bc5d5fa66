import type { Release } from '@/lib/audit/model/release';
import type { Severity } from '@/lib/audit/model/severity';
import { finding } from '../../finding';
import { releaseRule } from '../release-rule';

const WAYS: Record<NonNullable<Release['resembles']>['how'], [Severity, string]> = {
  homoglyph: ['high', 'with characters that look alike'],
  separators: ['high', 'with other separators'],
  'scope-typo': ['high', 'in a scope that imitates the real one'],
  typo: ['medium', 'with a small change'],
  'scope-dropped': ['medium', 'without its scope'],
  'other-scope': ['low', 'in someone else’s scope'],
};

export const lookalikeName = releaseRule(
  {
    id: 'provenance.lookalike-name',
    severity: 'high',
    cwe: ['CWE-1007', 'CWE-1357'],
    doc: {
      title: 'Its name can be taken for a well-known package',
      why: 'Imitations wait for a typing slip or a wrong guess. A package that shares a scope or a maintainer with the real one is not reported.',
      example: '`@modelcontextprotocoll/server-memory`, or `firecraw1-mcp`.',
      remedy: 'Check the name against the vendor’s own documentation.',
    },
  },
  ({ type, name, resembles }) => {
    if (type !== 'npm' && type !== 'pypi') return { notApplicable: 'It does not come from a package registry.' };
    if (!resembles) return [];
    const [severity, how] = WAYS[resembles.how];
    const message = `${name} reads like the well-known ${resembles.name}, ${how}.`;
    return [
      finding('name', severity, message, { name, resembles: resembles.name }, severity === 'high' ? 'high' : 'medium'),
    ];
  },
);
