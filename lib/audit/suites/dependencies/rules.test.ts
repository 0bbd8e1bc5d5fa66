import { describe, expect, it } from 'vitest';
import type { Advisories, Advisory } from '@/lib/audit/model/advisories';
import { dependenciesTraits, type Dependency } from '@/lib/audit/model/dependencies';
import type { FindingDraft, Rule, RuleInput } from '@/lib/audit/model/rule';
import { dependency, treeWith } from '@/test/fixtures/dependency-trees';
import { changed } from './changed/rule';
import { coverage } from './coverage/rule';
import { malware } from './malware/rule';
import { vendorSbom } from './vendor-sbom/rule';
import { vulnerability } from './vulnerability/rule';

const check = (rule: Rule, input: Partial<RuleInput>) => rule.check(input as RuleInput);
const graded = (rule: Rule, input: Partial<RuleInput>) =>
  (check(rule, input) as FindingDraft[]).map(({ subject, severity }) => `${subject} ${severity}`);

function advisoriesWith(label: string, advisory: Partial<Advisory>, more: Partial<Advisories> = {}): Advisories {
  const whole = {
    id: 'X-1',
    aliases: [],
    summary: '',
    malware: false,
    grade: null,
    score: null,
    fixedIn: null,
    ...advisory,
  };
  const affected = [{ ...dependency(label), own: false, via: ['web@1'], advisories: [whole] }];
  return { sources: [{ kind: 'online' }], checked: 1, withheld: 0, affected, gaps: [], ...more };
}

describe('advisories', () => {
  it.each<[string, Partial<Advisory>, string]>([
    ['npm:a@1', { grade: 'critical' }, 'high'],
    ['npm:a@1', { grade: 'low' }, 'low'],
    ['npm:a@1', {}, 'medium'],
    ['deb:a@1', { grade: 'critical' }, 'medium'],
    ['deb:a@1', { grade: 'critical', fixedIn: '2' }, 'high'],
  ])('grade %s with %j as %s, and not as malware', (label, advisory, severity) => {
    const advisories = advisoriesWith(label, advisory);
    expect([graded(vulnerability, { advisories }), graded(malware, { advisories })]).toEqual([
      [`${label}:X-1 ${severity}`],
      [],
    ]);
  });

  it('call only malware critical, with its chain, even on a partial lookup', () => {
    const advisories = advisoriesWith('a@1', { malware: true }, { gaps: ['No PyPI.'] });
    expect(check(malware, { advisories })).toMatchObject({
      gap: 'No PyPI.',
      findings: [{ severity: 'critical', message: expect.stringContaining('through web@1') }],
    });
    expect(check(vulnerability, { advisories })).toEqual({ gap: 'No PyPI.', findings: [] });
  });

  it('say what they do not cover', () => {
    const dependencies = treeWith([dependency('a@1', { origin: 'git' })], { gaps: ['Cut short.'] });
    const advisories = advisoriesWith(
      'a@1',
      {},
      { sources: [{ kind: 'archive', ecosystem: 'npm', asOf: '2026-01-02' }] },
    );
    expect(graded(coverage, { dependencies, advisories })).toEqual(['tree low', 'withheld low', 'archive info']);
    expect(graded(coverage, { dependencies: treeWith([dependency('a@1', { origin: 'local' })]) })).toEqual([]);
  });
});

describe('a changed tree', () => {
  const kept = dependency('@kit/a@1.0.0', { integrity: 'sha512-AAAA' });
  const wheel = dependency('pypi:w@1', { integrity: 'sha256:aa', file: 'w-1-x86.whl' });
  const built = dependency('native@1.0.0', { installScript: true });
  const approvedTraits = { dependencies: dependenciesTraits(treeWith([kept, wheel, built])) };

  it.each<[string, Dependency[]]>([
    ['', [kept, wheel, built]],
    ['', [{ ...kept, integrity: 'sha1-BBBB', installScript: true }, wheel, built]],
    ['low: other version', [kept, wheel, { ...built, version: '1.1.0' }]],
    ['low: other file', [kept, { ...wheel, integrity: 'sha256:bb', file: 'w-1-arm.whl' }, built]],
    ['low: added, removed', [kept, wheel, dependency('b@1')]],
    ['medium: new, with an install script', [kept, wheel, built, dependency('b@1', { installScript: true })]],
    ['medium: from another origin', [{ ...kept, version: '1.0.1', origin: 'git' }, wheel, built]],
    ['medium: now built from source', [kept, { ...wheel, file: 'w-1.tar.gz', installScript: true }, built]],
    ['high: gained an install script', [{ ...kept, version: '1.0.1', installScript: true }, wheel, built]],
    ['high: same version, other bytes', [kept, { ...wheel, integrity: 'sha256:bb' }, built]],
    ['high: same version, other bytes, removed', [{ ...kept, integrity: 'sha512-BBBB' }, wheel]],
  ])('is one finding, graded by its worst part: %j', (expected, packages) => {
    const findings = check(changed, { dependencies: treeWith(packages), approvedTraits }) as FindingDraft[];
    expect(
      findings.map(({ severity, evidence }) => `${severity}: ${Object.keys(evidence.facts!).join(', ')}`).join('|'),
    ).toBe(expected);
  });

  it('does not pass once it can no longer be read, or with nothing approved', () => {
    const dependencies = treeWith([kept, wheel, built], { gaps: ['Damaged.'] });
    expect(check(changed, { dependencies, approvedTraits })).toEqual({ findings: [], gap: 'Damaged.' });
    expect(
      check(changed, { dependencies, approvedTraits: { dependencies: dependenciesTraits(dependencies) } }),
    ).toEqual([]);
    expect(check(changed, { dependencies })).toHaveProperty('notApplicable');
  });
});

it('compares the tree with the vendor’s SBOM', () => {
  const tree = ['a@1', 'b@1', 'deb:c@1'].map((label) => dependency(label));
  const otherPlatform = dependency('a-darwin@1', { optional: true });
  const listing = (packages: Dependency[]) => ({
    dependencies: treeWith([...tree, otherPlatform], { vendorSbom: { format: 'SPDX 2.3', packages, unidentified: 0 } }),
  });
  expect(graded(vendorSbom, listing(tree))).toEqual([]);
  expect(graded(vendorSbom, listing([dependency('a@2'), dependency('z@1')]))).toEqual([
    'unlisted medium',
    'unlisted-system low',
    'other-version low',
    'absent info',
  ]);
  expect(check(vendorSbom, { dependencies: treeWith(tree, { vendorSbom: { unreadable: 'Empty.' } }) })).toEqual({
    skipped: 'Empty.',
  });
});
