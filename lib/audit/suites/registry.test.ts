import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

it('has a test that imports each rule', () => {
  const engine = join(import.meta.dirname, '..');
  const tests = readdirSync(engine, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.test.ts'));
  const imported = tests.flatMap((file) =>
    [...readFileSync(join(engine, file), 'utf8').matchAll(/from '([^']*)\/rule'/g)].map(([, folder]) =>
      join(dirname(file), folder!).split('/').slice(-2).join('.'),
    ),
  );
  const tested = [...idsWith('rule.test.ts'), ...imported];
  expect(ids.filter((id) => !tested.includes(id))).toEqual([]);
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
