import { explanationOf, type Guard, isBreach, type Matrix, type MatrixCell } from '@/lib/audit/model/matrix';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { inspectionRule } from '../inspection-rule';

interface MatrixRule extends Pick<Rule, 'id' | 'version' | 'severity' | 'cwe' | 'owasp' | 'doc'> {
  guard: Guard;
  /** Why it is not tested, when the matrix has no such cell. */
  lack: string;
  /** Given the identities that got through and what they reached, each as a list in words. */
  message(who: string, what: string): string;
  severityOf?(breaches: MatrixCell[]): Severity;
}

const MAX_WORDS = 300;
const MAX_REASONS = 3;

const inWords = (items: string[]): string => shorten(new Intl.ListFormat('en').format(sortedSet(items)), MAX_WORDS);
const reasonsOf = (cells: MatrixCell[]): string =>
  [...new Set(cells.map(explanationOf))].slice(0, MAX_REASONS).join(' ');

/** One finding, however many cells show the flaw. */
function findingOf(rule: MatrixRule, breaches: MatrixCell[], { targets }: Matrix): FindingDraft {
  const reached = targets.filter(({ id }) => breaches.some(({ target }) => target === id));
  const whoReached = (id: string) =>
    inWords(breaches.flatMap(({ target, identity }) => (target === id ? identity : [])));
  const what = inWords(reached.map(({ kind, name }) => (kind === 'listing' ? 'the listing' : `the ${kind} ${name}`)));
  const [only] = reached;
  return {
    subject: rule.guard,
    severity: rule.severityOf?.(breaches) ?? rule.severity,
    confidence: 'certain',
    tool: reached.length === 1 && only?.kind === 'tool' ? only.name : null,
    message: rule.message(inWords(breaches.map(({ identity }) => identity)), what),
    evidence: { facts: Object.fromEntries(reached.map(({ id, label }) => [label, `Answered to ${whoReached(id)}`])) },
  };
}

/** A rule over the cells of one guard. It passes only when each of their targets was really tried. */
export function matrixRule(rule: MatrixRule): Rule {
  const { id, version, severity, cwe, owasp, doc, guard, lack } = rule;
  return inspectionRule('matrix', {
    ...{ id, suite: 'auth', version, severity, hazard: null, cwe, owasp, doc },
    check(matrix) {
      const cells = matrix.cells.filter((cell) => cell.guard === guard);
      const breaches = cells.filter(isBreach);
      const findings = breaches.length > 0 ? [findingOf(rule, breaches, matrix)] : [];
      const unsure = cells.filter(({ actual }) => actual === 'inconclusive');
      if (unsure.length > 0) return { findings, gap: `Inconclusive. ${reasonsOf(unsure)}` };
      if (cells.length === 0) return { findings, gap: `Not tested, because ${lack}.`, awaitsSetup: true };
      const tried = new Set(cells.flatMap(({ actual, target }) => (actual === 'not-tested' ? [] : target)));
      const untried = cells.filter(({ target }) => !tried.has(target));
      return untried.length > 0 ? { findings, gap: reasonsOf(untried), awaitsSetup: true } : findings;
    },
  });
}
