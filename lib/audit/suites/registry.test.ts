import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ruleById, RULES } from './registry';

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' });
const idsWith = (name: string) =>
  files.filter((file) => file.endsWith(`/${name}`)).map((file) => file.split('/').slice(0, -1).join('.'));
const manual = readFileSync(new URL('../../../docs/rules.md', import.meta.url), 'utf8');
const ids = RULES.map(({ id }) => id);

it('has a folder with a test for each rule, and a rule for each folder', () => {
  expect(idsWith('rule.ts').sort()).toEqual(ids.toSorted());
  expect(idsWith('rule.test.ts').sort()).toEqual(ids.toSorted());
});

it('has a section of the manual for each rule, and no other', () => {
  expect([...manual.matchAll(/^### `(.+)`$/gm)].map(([, id]) => id)).toEqual(ids);
});

it.each(RULES)('describes $id in the manual as the rule does', (rule) => {
  const section = manual.split(/^#+ /m).find((text) => text.startsWith(`\`${rule.id}\``));
  for (const fact of [...Object.values(rule.doc), ...rule.cwe, ...rule.owasp, `Up to ${rule.severity}`]) {
    expect(section).toContain(fact);
  }
  expect(rule.id.startsWith(`${rule.suite}.`)).toBe(true);
  expect(ruleById(rule.id)).toBe(rule);
});
