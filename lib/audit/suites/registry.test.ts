import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { withRuleSections } from './manual';
import { ALL_RULES, ruleById } from './registry';

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' });
const idsWith = (name: string) =>
  files.filter((file) => file.endsWith(`/${name}`)).map((file) => file.split('/').slice(0, -1).join('.'));
const ids = ALL_RULES.map(({ id }) => id);

it('has a folder for each rule, and a rule for each folder', () => {
  expect(idsWith('rule.ts').sort()).toEqual(ids.toSorted());
});

it('has a test for each rule, beside it or in its suite’s folder', () => {
  const suiteTests = files.filter((file) => /^[^/]+\/[^/]+\.test\.ts$/.test(file));
  const imported = suiteTests.flatMap((file) =>
    [...readFileSync(new URL(file, import.meta.url), 'utf8').matchAll(/from '\.(?:\.\/(\w+))?\/([\w-]+)\/rule'/g)].map(
      ([, suite = file.split('/')[0], name]) => `${suite}.${name}`,
    ),
  );
  expect([...idsWith('rule.test.ts'), ...imported]).toEqual(expect.arrayContaining(ids));
});

it.each([...new Set(ALL_RULES.map(({ suite }) => suite))])(
  'describes the %s rules as `npm run docs:rules` does',
  (suite) => {
    const page = readFileSync(new URL(`../../../docs/rules/${suite}.md`, import.meta.url), 'utf8');
    expect(page).toBe(withRuleSections(page, suite));
  },
);

it.each(ALL_RULES)('gives $id a doc, and finds it by its id', (rule) => {
  expect(Object.values(rule.doc)).not.toContain('');
  expect(rule.id.startsWith(`${rule.suite}.`)).toBe(true);
  expect(ruleById(rule.id)).toBe(rule);
});
