import { fingerprintOf } from '@/lib/audit/evaluate/fingerprint';
import { holdToGate, type Gate } from '@/lib/audit/gate/hold-to-gate';
import type { Access } from '@/lib/audit/model/access';
import type { Observed } from '@/lib/audit/model/behaviour';
import type { Inspection } from '@/lib/audit/model/inspection';
import { isComplete, type RuleResult } from '@/lib/audit/model/rule';
import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import type { Collection } from '@/lib/audit/model/snapshot';
import { classifyTools } from '@/lib/audit/suites/exfiltration/classify/classify-tools';
import { ruleById } from '@/lib/audit/suites/registry';
import { sameFlaw } from '@/lib/audit/suites/same-flaw';
import manifest from '@/package.json';
import { summariseBehaviour } from './behaviour';
import {
  IMPORTED_DOC,
  type Problem,
  type Report,
  REPORT_VERSION,
  type ReportedFinding,
  type ServerReport,
} from './report';
import { toReported } from './reported-snapshot';

export interface AuditedServer extends Collection {
  name: string;
  target: string;
  behaviour?: Observed;
  inspection?: Inspection;
  access?: Access;
  gate?: Gate;
  results: RuleResult[];
}

function findingsOf({ rule, suite, findings }: RuleResult, scope: string): ReportedFinding[] {
  const { cwe, owasp = [], doc } = ruleById(rule) ?? {};
  return findings.map(({ severity, confidence, subject, tool, message, evidence }) => ({
    ...{ rule, suite, severity, confidence, subject, tool },
    cwe: cwe ?? evidence.facts?.CWE?.split(', ') ?? [],
    ...{ owasp, message, remedy: doc?.remedy ?? IMPORTED_DOC.remedy, evidence },
    ...{ fingerprint: fingerprintOf(scope, rule, subject), related: [], exception: null },
  }));
}

function serverReport(server: AuditedServer, scope: string): ServerReport {
  const { name, target, snapshot, failure, behaviour, inspection = {}, access = {}, gate, results } = server;
  const found = results.flatMap((result) => findingsOf(result, scope));
  const findings = found
    .map((finding) => {
      const related = found.filter((other) => sameFlaw(finding, other)).map(({ fingerprint }) => fingerprint);
      return { ...(gate ? holdToGate(finding, gate) : finding), related };
    })
    .sort(bySeverity);
  const stopped = new Set(findings.flatMap((finding) => (finding.gate?.length ? finding.rule : [])));
  return {
    name,
    target,
    status: isComplete(results) ? 'complete' : 'incomplete',
    failure,
    snapshot: snapshot && toReported(snapshot),
    classification: snapshot ? classifyTools(snapshot.catalogue) : [],
    behaviour: summariseBehaviour(behaviour),
    inspection,
    access,
    checks: results.map(({ rule, suite, outcome, reason }) => ({
      rule,
      suite,
      outcome: stopped.has(rule) ? 'fail' : outcome,
      reason,
    })),
    findings,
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
