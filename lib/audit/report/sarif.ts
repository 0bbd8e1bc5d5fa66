import type { Rule } from '@/lib/audit/model/rule';
import { type Severity, worstOf } from '@/lib/audit/model/severity';
import { bySeverity } from '@/lib/audit/suites/by-severity';
import { RULES } from '@/lib/audit/suites/registry';
import { printable } from '@/lib/audit/text/invisible';
import { shorten } from '@/lib/audit/text/shorten';
import { renderJson } from './json';
import type { Report, ReportedFinding, ServerReport } from './report';
import { gapsOf } from './summary';

/** A place in the repository that a finding is shown at. The path is relative, with forward slashes. */
export interface Anchor {
  path: string;
  line: number;
}
export type Locate = (server: ServerReport, finding: ReportedFinding) => Anchor | null;

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;

const GRADES: Record<Severity, { level: string; score: string }> = {
  critical: { level: 'error', score: '9.5' },
  high: { level: 'error', score: '8.0' },
  medium: { level: 'warning', score: '5.5' },
  low: { level: 'note', score: '2.0' },
  info: { level: 'note', score: '0.1' },
};

/** In a SARIF message, brackets make links and braces make placeholders. */
function message(text: string): { text: string } {
  const literal = printable(text).replace(/[\\[\]]/g, '\\$&');
  return { text: literal.replace(/[{}]/g, '$&$&') };
}

/** GitHub reads severity from the rule alone, so a rule takes that of its worst finding in this report. */
function descriptorOf(rule: Rule, findings: readonly ReportedFinding[]): object {
  const { id, suite, doc, cwe, owasp } = rule;
  const worst = worstOf(findings.filter((finding) => finding.rule === id).map(({ severity }) => severity));
  const { level, score } = GRADES[worst ?? rule.severity];
  const tags = ['security', suite, ...cwe.map((weakness) => `external/cwe/${weakness.toLowerCase()}`), ...owasp];
  return {
    id,
    shortDescription: { text: doc.title },
    fullDescription: { text: doc.why },
    help: {
      text: `${doc.why}\n\nRemedy: ${doc.remedy}`,
      markdown: `${doc.why}\n\n**Example.** ${doc.example}\n\n**Remedy.** ${doc.remedy}`,
    },
    defaultConfiguration: { level },
    properties: { tags, 'security-severity': score },
  };
}

function locationOf(server: ServerReport, finding: ReportedFinding, locate: Locate): object {
  // GitHub needs a path even for a server that no file describes.
  const standIn = { path: `mcp-servers/${shorten(server.name, 100).replace(/[^\w-]+/g, '-')}`, line: 1 };
  const { path, line } = locate(server, finding) ?? standIn;
  return {
    physicalLocation: {
      artifactLocation: { uri: path.toWellFormed().split('/').map(encodeURIComponent).join('/') },
      region: { startLine: line, startColumn: 1, endLine: line, endColumn: 2 },
    },
    logicalLocations: [{ fullyQualifiedName: printable(`${server.name}/${finding.subject}`) }],
  };
}

function excerptOf({ evidence }: ReportedFinding): string {
  const [span] = evidence.spans ?? [];
  if (!span) return '';
  return ` At ${span.pointer}: ${shorten(span.revealed ?? span.text.slice(span.start, span.end), 300)}`;
}

export function renderSarif(report: Report, locate: Locate = () => null): string {
  const checked = new Set(report.servers.flatMap(({ checks }) => checks.map(({ rule }) => rule)));
  const rules = RULES.filter(({ id }) => checked.has(id));
  const findings = report.servers.flatMap((server) => server.findings.map((finding) => ({ ...finding, server })));
  const results = findings
    .toSorted(bySeverity)
    .slice(0, MAX_RESULTS)
    .map(({ server, ...finding }) => ({
      ruleId: finding.rule,
      ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
      level: GRADES[finding.severity].level,
      message: message(`${server.name}: ${finding.message}${excerptOf(finding)}`),
      locations: [locationOf(server, finding, locate)],
      partialFingerprints: { primaryLocationLineHash: finding.fingerprint },
      properties: {
        server: server.name,
        tool: finding.tool,
        severity: finding.severity,
        confidence: finding.confidence,
      },
    }));
  const notices = [
    ...report.problems.map((problem) => `${problem.entry}: ${problem.message}`),
    ...report.servers.flatMap((server) => gapsOf(server).map((gap) => `${server.name}: ${gap}`)),
    ...(findings.length > results.length ? [`Only the worst ${results.length} findings are listed.`] : []),
  ];
  const driver = {
    name: 'Gatehouse',
    semanticVersion: report.gatehouseVersion,
    rules: rules.map((rule) => descriptorOf(rule, findings)),
  };
  const invocation = {
    executionSuccessful: report.status === 'complete',
    toolExecutionNotifications: notices.map((notice) => ({ level: 'error', message: message(notice) })),
  };
  return renderJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, invocations: [invocation], results }],
  });
}
