import type { Rule, Suite } from '@/lib/audit/model/rule';
import { ALL_RULES } from './registry';

function sectionOf({ id, severity, cwe, owasp, doc }: Rule): string {
  const ids = [...cwe, ...owasp].join(', ');
  return [
    `## \`${id}\``,
    `**${doc.title.replace(/\.$/, '')}.** Up to ${severity}.${ids && ` ${ids}.`}`,
    doc.why,
    `- Example: ${doc.example}\n- Remedy: ${doc.remedy}`,
  ].join('\n\n');
}

/** A suite's page of the manual: its introduction as written, then each rule as the rule describes itself. */
export function withRuleSections(page: string, suite: Suite): string {
  const [introduction = ''] = page.split(/^## `/m);
  const sections = ALL_RULES.filter((rule) => rule.suite === suite).map(sectionOf);
  return `${[introduction.trim(), ...sections].join('\n\n')}\n`;
}
