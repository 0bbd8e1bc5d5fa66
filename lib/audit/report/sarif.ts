import type { CodePlace } from '@/lib/audit/model/code-place';
import type { Rule } from '@/lib/audit/model/rule';
import { bySeverity, type Severity, worstOf } from '@/lib/audit/model/severity';
import { ruleById } from '@/lib/audit/suites/registry';
import { printable } from '@/lib/audit/text/invisible';
import { shorten } from '@/lib/audit/text/shorten';
import { renderJson } from './json';
import { IMPORTED_DOC, type Report, type ReportedFinding, type ServerReport } from './report';
import { gapsOf, unknownsOf } from './summary';

/** A place in the repository that a finding is shown at. The path is relative, with forward slashes. */
export interface Anchor {
  path: string;
  line: number;
}
export interface Locate {
  server(server: ServerReport, finding: ReportedFinding): Anchor | null;
  /** Null unless the server's file lies in the repository. */
  code(server: ServerReport, place: CodePlace): Anchor | null;
}
const NOWHERE: Locate = { server: () => null, code: () => null };

/** GitHub refuses a run with more results, or a rule with longer descriptions or more tags. */
const MAX_RESULTS = 25_000;
const MAX_DESCRIPTION = 1024;
const MAX_TAGS = 20;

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

type Described = Pick<Rule, 'id' | 'suite' | 'severity' | 'doc' | 'cwe' | 'owasp'>;

function described(id: string): Described {
  const doc = { title: `Reported by another scanner (${id})`, ...IMPORTED_DOC };
  return ruleById(id) ?? { id, suite: 'source', severity: 'high', doc, cwe: [], owasp: [] };
}

/** GitHub reads severity from the rule alone, so a rule takes that of its worst finding in this report. */
function descriptorOf(rule: Described, findings: readonly ReportedFinding[]): object {
  const { id, suite, doc, cwe, owasp } = rule;
  const worst = worstOf(findings.filter((finding) => finding.rule === id).map(({ severity }) => severity));
  const { level, score } = GRADES[worst ?? rule.severity];
  const tags = ['security', suite, ...cwe.map((weakness) => `external/cwe/${weakness.toLowerCase()}`), ...owasp];
  return {
    id,
    shortDescription: { text: doc.title },
    fullDescription: { text: shorten(doc.why, MAX_DESCRIPTION) },
    help: {
      text: `${doc.why}\n\nRemedy: ${doc.remedy}`,
      markdown: `${doc.why}\n\n**Example.** ${doc.example}\n\n**Remedy.** ${doc.remedy}`,
    },
    defaultConfiguration: { level },
    properties: { tags: tags.slice(0, MAX_TAGS), 'security-severity': score },
  };
}

function physical({ path, line }: Anchor): object {
  const startLine = Math.max(1, line);
  return {
    artifactLocation: { uri: path.toWellFormed().split('/').map(encodeURIComponent).join('/') },
    region: { startLine, startColumn: 1, endLine: startLine, endColumn: 2 },
  };
}

function placesOf(server: ServerReport, finding: ReportedFinding, locate: Locate): object {
  // GitHub needs a path even for a server that no file describes.
  const standIn = { path: `mcp-servers/${shorten(server.name, 100).replace(/[^\w-]+/g, '-')}`, line: 1 };
  const steps = (finding.evidence.code ?? []).flatMap((place) => {
    const anchor = locate.code(server, place);
    return anchor ? [{ anchor, note: place.note ?? place.file }] : [];
  });
  const flow = steps.map(({ anchor, note }) => ({
    location: { physicalLocation: physical(anchor), message: message(note) },
  }));
  return {
    locations: [
      {
        physicalLocation: physical(steps.at(-1)?.anchor ?? locate.server(server, finding) ?? standIn),
        logicalLocations: [{ fullyQualifiedName: printable(`${server.name}/${finding.subject}`) }],
      },
    ],
    ...(flow.length > 1 && { codeFlows: [{ threadFlows: [{ locations: flow }] }] }),
  };
}

function suppressionsOf({ exception }: ReportedFinding): object {
  if (!exception) return {};
  const justification = printable(`${exception.owner}: ${exception.reason}`);
  return { suppressions: [{ kind: 'external', status: 'accepted', justification }] };
}

function excerptOf({ evidence }: ReportedFinding): string {
  const [span] = evidence.spans ?? [];
  const place = evidence.code?.at(-1);
  if (!span) return place ? ` At ${place.file}:${place.line}.` : '';
  return ` At ${span.pointer}: ${shorten(span.revealed ?? span.text.slice(span.start, span.end), 300)}`;
}

export function renderSarif(report: Report, locate = NOWHERE): string {
  const checked = new Set(report.servers.flatMap(({ checks }) => checks.map(({ rule }) => rule)));
  const rules = [...checked].map(described);
  const findings = report.servers.flatMap((server) => server.findings.map((finding) => ({ ...finding, server })));
  const results = findings
    .toSorted(bySeverity)
    .slice(0, MAX_RESULTS)
    .map(({ server, ...finding }) => ({
      ruleId: finding.rule,
      ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
      level: GRADES[finding.severity].level,
      message: message(`${server.name}: ${finding.message}${excerptOf(finding)}`),
      ...placesOf(server, finding, locate),
      ...suppressionsOf(finding),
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
  const unknowns = report.servers.flatMap((server) =>
    unknownsOf(server).map(({ label, text }) => `${server.name}: ${label}: ${text}`),
  );
  const driver = {
    name: 'Gatehouse',
    semanticVersion: report.gatehouseVersion,
    rules: rules.map((rule) => descriptorOf(rule, findings)),
  };
  const invocation = {
    executionSuccessful: report.status === 'complete',
    toolExecutionNotifications: [
      ...notices.map((notice) => ({ level: 'error', message: message(notice) })),
      ...unknowns.map((notice) => ({ level: 'warning', message: message(notice) })),
    ],
  };
  return renderJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, invocations: [invocation], results }],
  });
}
