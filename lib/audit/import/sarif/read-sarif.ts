import type { FindingDraft } from '@/lib/audit/model/rule';
import { bySeverity } from '@/lib/audit/model/severity';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { AppError, messageOf, parseOrRefuse } from '@/lib/platform/errors';
import { decode } from '../document/decode';
import { parseJson } from '../document/json';
import { IMPORT_LIMITS } from '../limits';
import { findingOf } from './finding-of';
import { sarifSchema, type SarifResult, type SarifRule, type SarifRun } from './sarif-schema';

export const IMPORTED_RULE_PREFIX = 'imported.';
const MAX_FINDINGS = 200;

/** What one scanner reported, over all of its runs in a file. */
export interface ImportedScan {
  /** The scanner's name. */
  tool: string;
  /** The id under which its findings are kept: `imported.semgrep`. */
  rule: string;
  /** Worst first, and with distinct subjects. */
  findings: FindingDraft[];
  /** Why what it does not list may still be there. Null for a whole scan. */
  gap: string | null;
}

function stands({ kind = 'fail', baselineState, suppressions = [] }: SarifResult): boolean {
  const suppressed = suppressions.some(({ status = 'accepted' }) => status === 'accepted');
  return !suppressed && baselineState !== 'absent' && ['fail', 'open', 'review'].includes(kind);
}

function findingsOf(run: SarifRun): FindingDraft[] {
  const { driver, extensions = [] } = run.tool;
  const byId = new Map([driver, ...extensions].flatMap(({ rules = [] }) => rules.map((rule) => [rule.id, rule])));
  const ruleOf = ({ ruleId, ruleIndex, rule }: SarifResult): SarifRule | undefined => {
    const component = extensions[rule?.toolComponent?.index ?? -1] ?? driver;
    return byId.get(ruleId ?? rule?.id) ?? component.rules?.[ruleIndex ?? rule?.index ?? -1];
  };
  return (run.results ?? []).filter(stands).map((result) => findingOf(result, ruleOf(result), run));
}

function scanOf(rule: string, runs: SarifRun[]): ImportedScan {
  const tool = shorten(runs[0]?.tool.driver.name ?? '', 80);
  const seen = new Map<string, number>();
  const all = runs.flatMap(findingsOf).map((finding) => {
    const count = (seen.get(finding.subject) ?? 0) + 1;
    seen.set(finding.subject, count);
    return count > 1 ? { ...finding, subject: `${finding.subject}:${count}` } : finding;
  });
  const failed = runs.some(
    ({ results, invocations }) => !results || invocations?.some((one) => one.executionSuccessful === false),
  );
  const gaps = [
    ...(failed ? [`${tool} says that its scan did not finish.`] : []),
    ...(all.length > MAX_FINDINGS
      ? [`Only the worst ${MAX_FINDINGS} of ${counted(all.length, 'result')} are kept.`]
      : []),
  ];
  return { tool, rule, findings: all.sort(bySeverity).slice(0, MAX_FINDINGS), gap: gaps.join(' ') || null };
}

function ruleFor({ tool }: SarifRun): string {
  const words = tool.driver.name
    .slice(0, 60)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return `${IMPORTED_RULE_PREFIX}${words?.join('-') ?? 'scanner'}`;
}

/** One scan for each scanner in a SARIF file. Suppressed and passing results are left out. */
export function readSarif(bytes: Uint8Array): ImportedScan[] {
  try {
    if (bytes.length > IMPORT_LIMITS.bytes) throw new Error(`It is larger than ${IMPORT_LIMITS.bytes / 1024 ** 2} MB`);
    const { runs } = parseOrRefuse(sarifSchema, parseJson(decode(bytes)).value);
    const runsOf = (rule: string): SarifRun[] => runs.filter((run) => ruleFor(run) === rule);
    return [...new Set(runs.map(ruleFor))].map((rule) => scanOf(rule, runsOf(rule)));
  } catch (error) {
    const cause = shorten(messageOf(error), 400).replace(/\.$/, '');
    throw new AppError('invalid', `The file cannot be read as SARIF: ${cause}. Have the scanner write SARIF 2.1.0.`);
  }
}
