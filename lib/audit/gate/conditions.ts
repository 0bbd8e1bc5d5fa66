import type { Change } from '@/lib/audit/model/change';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { atLeast } from '@/lib/audit/model/severity';
import { differs, withoutWording } from '@/lib/audit/suites/drift/change';
import { ruleById } from '@/lib/audit/suites/registry';

/** What stops a release. Ids are permanent. */
export const GATE_CONDITIONS = {
  'high-finding': 'a high finding',
  'exposed-secret': 'an exposed secret',
  'schema-change': 'an unreviewed schema change',
  'privileged-tool': 'a new privileged tool',
  'broader-scope': 'a broader scope',
  'new-destination': 'a new destination',
  'permission-change': 'a permission change',
  'audit-logging-change': 'an audit-logging change',
  'command-path': 'an altered command-execution path',
} as const;
export type GateCondition = keyof typeof GATE_CONDITIONS;

/** A side that was cut short does not parse, and then counts as changed. */
function changesShape({ before, after }: Change): boolean {
  try {
    return differs(withoutWording(JSON.parse(before ?? '')), withoutWording(JSON.parse(after ?? '')));
  } catch {
    return true;
  }
}

function conditionOf(change: Change): GateCondition | null {
  const [isHigh, matters] = [atLeast(change.severity, 'high'), atLeast(change.severity, 'medium')];
  if (change.area === 'schema') return matters || changesShape(change) ? 'schema-change' : null;
  if (!matters) return null;
  switch (change.area) {
    case 'tool':
      return isHigh && change.kind === 'added' ? 'privileged-tool' : null;
    case 'scopes':
      return 'broader-scope';
    case 'destinations':
      return 'new-destination';
    case 'programs':
      return 'command-path';
    case 'controls':
      return change.summary.includes('audit logging') ? 'audit-logging-change' : 'permission-change';
    case 'annotations':
    case 'variables':
    case 'launch':
      return 'permission-change';
    default:
      return null;
  }
}

/** The conditions that a finding meets. A change can meet one whatever its grade. */
export function conditionsOf(rule: string, finding: Pick<FindingDraft, 'severity' | 'evidence'>): GateCondition[] {
  const isHigh = atLeast(finding.severity, 'high');
  if (rule === 'drift.sinks') return isHigh ? ['command-path'] : [];
  if (ruleById(rule)?.hazard === 'exposed-secret') return isHigh ? ['exposed-secret'] : [];
  const changes = rule.startsWith('drift.') ? (finding.evidence.changes ?? []) : [];
  const met = [...new Set(changes.flatMap((change) => conditionOf(change) ?? []))];
  return met.length === 0 && isHigh ? ['high-finding'] : met;
}
