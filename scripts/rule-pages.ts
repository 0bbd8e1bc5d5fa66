import { readFile, writeFile } from 'node:fs/promises';
import { withRuleSections } from '@/lib/audit/suites/manual';
import { ALL_RULES } from '@/lib/audit/suites/registry';

for (const suite of new Set(ALL_RULES.map((rule) => rule.suite))) {
  const file = new URL(`../docs/rules/${suite}.md`, import.meta.url);
  await writeFile(file, withRuleSections(await readFile(file, 'utf8'), suite));
}
