import { OVERFLOW_SUBJECT } from '@/lib/audit/evaluate/check-rule';
import { ORIGINAL_SEVERITY_FACT } from '@/lib/audit/evaluate/severity-bounds';
import { CUSTOM_PATTERN_RULE, expressionText, patternIdOfFinding } from '@/lib/audit/model/custom-pattern';
import type { FindingEvidence, RuleResult } from '@/lib/audit/model/rule';
import { PATTERN_FACT } from '@/lib/audit/suites/poisoning/custom-pattern/rule';
import { MODEL_FACT, modelOpinion } from '@/lib/audit/suites/poisoning/model-opinion/rule';
import { configuredModel } from '@/lib/platform/config';
import type { Finding } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import type { Policy } from '@/lib/policy/schemas';

type Stored = Pick<Finding, 'rule' | 'subject' | 'severity' | 'evidence'>;

/** Whether the pattern or model that reported a finding has been changed or removed, so that its going is no repair. */
export function sourceChanged(finding: Stored, policy: Policy): boolean {
  const { facts = {} } = JSON.parse(finding.evidence) as FindingEvidence;
  if (finding.rule === modelOpinion.id) return facts[MODEL_FACT] !== configuredModel()?.model;
  const patternId = patternIdOfFinding(finding);
  if (patternId === null) return false;
  const pattern = policy.patterns.find(({ id }) => id === patternId);
  return !pattern || facts[PATTERN_FACT] !== expressionText(pattern);
}

/** Whether the policy may be what pushed a finding past the cap, among the minor ones that go unlisted. */
export function crowdedOut({ rule, findings }: RuleResult, policy: Policy): boolean {
  const shaped = rule === CUSTOM_PATTERN_RULE || rule in policy.severities;
  return shaped && findings.some(({ subject }) => subject === OVERFLOW_SUBJECT);
}

/** A digest of what was seen on the server, without what the policy made of it. */
export function observedDigest(finding: Stored): string {
  const { facts = {}, ...evidence } = JSON.parse(finding.evidence) as FindingEvidence;
  const { [ORIGINAL_SEVERITY_FACT]: grade = finding.severity, ...observed } = facts;
  return patternIdOfFinding(finding) === null
    ? digestOf([evidence, observed, grade])
    : digestOf([evidence, { ...observed, [PATTERN_FACT]: undefined }]);
}
