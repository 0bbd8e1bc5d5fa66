import { fingerprintOf } from '@/lib/audit/evaluate/fingerprint';
import type { Observed } from '@/lib/audit/model/behaviour';
import { isComplete, type RuleResult } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import type { Collection } from '@/lib/audit/model/snapshot';
import { bySeverity } from '@/lib/audit/suites/by-severity';
import { classifyTools } from '@/lib/audit/suites/exfiltration/classify/classify-tools';
import { ruleById } from '@/lib/audit/suites/registry';
import manifest from '@/package.json';
import { summariseBehaviour } from './behaviour';
import { type Problem, type Report, REPORT_VERSION, type ReportedFinding, type ServerReport } from './report';
import { toReported } from './reported-snapshot';

export interface AuditedServer extends Collection {
  name: string;
  target: string;
  behaviour?: Observed;
  results: RuleResult[];
}

function findingsOf({ rule, suite, findings }: RuleResult, scope: string): ReportedFinding[] {
  const { cwe = [], owasp = [], doc } = ruleById(rule) ?? {};
  return findings.map(({ severity, confidence, subject, tool, message, evidence }) => {
    const [remedy, fingerprint] = [doc?.remedy ?? '', fingerprintOf(scope, rule, subject)];
    return { rule, suite, severity, confidence, subject, tool, cwe, owasp, message, remedy, evidence, fingerprint };
  });
}

function serverReport(
  { name, target, snapshot, failure, behaviour, results }: AuditedServer,
  scope: string,
): ServerReport {
  return {
    name,
    target,
    status: isComplete(results) ? 'complete' : 'incomplete',
    failure,
    snapshot: snapshot && toReported(snapshot),
    classification: snapshot ? classifyTools(snapshot.catalogue) : [],
    behaviour: summariseBehaviour(behaviour),
    checks: results.map(({ rule, suite, outcome, reason }) => ({ rule, suite, outcome, reason })),
    findings: results.flatMap((result) => findingsOf(result, scope)).sort(bySeverity),
  };
}

/** The name alone, so that findings outlast a version bump, unless another server has it too. */
function scopeOf(server: AuditedServer, all: readonly AuditedServer[]): string {
  const namesakes = all.filter(({ name }) => name === server.name);
  if (namesakes.length === 1) return server.name;
  const twins = namesakes.filter(({ target }) => target === server.target);
  return JSON.stringify([server.name, server.target, twins.indexOf(server)]);
}

export function buildReport(audited: readonly AuditedServer[], problems: Problem[], failOn: Severity): Report {
  const servers = audited.map((server) => serverReport(server, scopeOf(server, audited)));
  const complete = problems.length === 0 && servers.every(({ status }) => status === 'complete');
  const status = complete ? 'complete' : 'incomplete';
  return { reportVersion: REPORT_VERSION, gatehouseVersion: manifest.version, status, failOn, servers, problems };
}
