import { atLeast, type Severity } from '@/lib/audit/model/severity';
import { counted } from '@/lib/audit/text/shorten';
import { isComparison } from '@/lib/findings/comparisons';
import { isHosted } from '@/lib/inventory/kinds';
import { rung, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { BOUNDARY_QUESTIONS, OUTCOME_QUESTIONS } from '@/lib/inventory/worksheet';
import { DAY } from '@/lib/platform/clock';
import type { RowId } from '@/lib/policy/rows';
import { authorization } from './authorization';
import {
  answered,
  evidenced,
  freeOf,
  gap,
  met,
  ofThisSnapshot,
  signedOff,
  type Condition,
  type Objection,
} from './conditions';
import { defences } from './defences';
import type { Facts, FindingFact } from './facts';
import { auditLogging, cleanUse } from './logged';
import { destinations, dynamicTest } from './observed';
import { inspected, isByDigest, pinned } from './supply-chain';

const NOT_LISTED = gap('missing', 'No audit has listed its tools yet.', 'audit', 'Get an audit through');

function findingsFrom(facts: Facts, floor: Severity, test: (finding: FindingFact) => boolean): FindingFact[] {
  return facts.findings.filter((finding) => atLeast(finding.severity, floor) && test(finding));
}

function byLabel<Key extends string>(labels: Record<Key, string>, answers: Partial<Record<Key, unknown>>) {
  return Object.fromEntries((Object.keys(labels) as Key[]).map((key) => [labels[key].toLowerCase(), answers[key]]));
}

function owner({ owner: person }: Facts): Condition {
  if (!person) return gap('missing', 'Nobody owns this server.', 'record', 'Assign an owner (reviewers can)');
  if (!person.active)
    return gap('stale', `${person.name} can no longer act for it.`, 'record', 'Assign a new owner (reviewers can)');
  return met(`Owned by ${person.name}.`);
}

function audit(facts: Facts): Condition {
  const { problem, covered } = facts.audit;
  if (problem)
    return gap('missing', `The last audit was incomplete. ${problem}`, 'audit', 'Fix the cause and audit again');
  if (!facts.snapshot) return NOT_LISTED;
  if (!covered) return gap('stale', 'No audit has completed within two intervals.', 'audit', 'Audit it now');
  if (facts.changed && rung(facts.stage) > rung(facts.standing)) {
    return gap(
      'stale',
      'It differs from what was approved.',
      'wait',
      `Have it re-approved for ${stageName(facts.standing)} first`,
    );
  }
  return met(
    facts.snapshot.listing.origin === 'saved'
      ? 'Complete, on a saved catalogue and not live.'
      : 'Complete and current.',
  );
}

function artifact(facts: Facts): Condition[] {
  const { kind, snapshot, settings, record } = facts;
  if (isHosted(kind)) {
    const answers = { 'who deploys it': record.deployedBy, 'how changes are announced': record.changeNotice };
    return [answered(answers, 'record', `Bound to its endpoint, which ${record.deployedBy} deploys.`)];
  }
  if (!snapshot) return [NOT_LISTED];
  if (snapshot.artifact) return pinned(facts, settings.source, snapshot.artifact);
  return [isByDigest(settings.source) ? met('Pinned by image digest.') : evidenced('artifact', facts, ofThisSnapshot)];
}

function worstOutcome({ worksheet, riskTier }: Facts): Condition {
  const answers = {
    ...byLabel(OUTCOME_QUESTIONS, worksheet.outcomes),
    'the worst outcome in words': worksheet.worstOutcome,
  };
  return answered(answers, 'worksheet', `Risk tier: ${riskTier}.`);
}

function leastPrivilege({ worksheet: { privilege }, kind }: Facts): Condition {
  const answers = {
    'why each permission is needed': privilege.leastPrivilege,
    'its workload identity': privilege.workloadIdentity,
    'the secret store': privilege.secretStore,
    'the rotation plan': privilege.rotationPlan,
    'refresh-token storage': privilege.refreshTokens,
    'admin-token isolation': privilege.adminTokenIsolation,
    ...(!isHosted(kind) && { 'the process owner': privilege.processOwner }),
  };
  return answered(answers, 'worksheet', 'The worksheet is complete.');
}

function identitiesOwned({ identities }: Facts): Condition {
  const unowned = identities.filter((identity) => identity.owner === '');
  const answers = Object.fromEntries(unowned.map(({ name }) => [`an owner for ${name}`, '']));
  return answered(
    answers,
    'record',
    identities.length > 0 ? 'Every identity has an owner.' : 'No identity is recorded.',
  );
}

/** Time and use in the stage before. A server that is already past that stage need not serve the time again. */
function trackRecord(
  row: RowId,
  stage: DeployedStage,
  needs: { days: number; calls: number },
  facts: Facts,
): Condition[] {
  if (rung(facts.stage) <= rung(stage))
    return [{ status: 'not-applicable', detail: `Applies after ${stageName(stage)}.` }];
  const inStage = facts.standing === stage;
  const days = inStage ? Math.floor((facts.now.getTime() - facts.stageSince.getTime()) / DAY) : 0;
  const detail = `${days} of ${counted(needs.days, 'day')} in ${stageName(stage)}.`;
  const enough: Objection = ({ calls }) =>
    (calls ?? 0) >= needs.calls ? null : `shows fewer than ${needs.calls} calls`;
  const ofThisStay: Objection = ({ createdAt }) =>
    inStage && createdAt < facts.stageSince ? `is from before this time in ${stageName(stage)}` : null;

  const served =
    days >= needs.days ? met(detail) : gap('not-met', detail, 'wait', `Wait ${counted(needs.days - days, 'more day')}`);
  return [
    ...(rung(facts.standing) > rung(stage) ? [] : [served]),
    ...cleanUse(row, stage, needs.calls, facts, enough, ofThisStay),
  ];
}

function audited(facts: Facts, conditions: Condition[]): Condition[] {
  // Not checked is never passed, but what has been found already still shows.
  return facts.snapshot ? conditions : [NOT_LISTED, ...conditions.filter(({ status }) => status === 'not-met')];
}

/** What each row needs. Comparisons with the approval hold no row: they are the change that a re-approval decides on. */
export const CRITERIA: Record<RowId, (facts: Facts) => Condition[]> = {
  owner: (facts) => [owner(facts)],
  audit: (facts) => [audit(facts)],
  artifact,
  metadata: (facts) =>
    audited(facts, [
      freeOf(
        findingsFrom(
          facts,
          'medium',
          ({ suite, hazard }) => suite === 'poisoning' || (suite === 'a2a' && hazard === 'poisoned-metadata'),
        ),
        'metadata finding',
      ),
      signedOff('metadata', facts),
    ]),
  blockers: (facts) =>
    audited(facts, [
      freeOf(
        findingsFrom(facts, 'high', ({ hazard }) => hazard === 'exposed-secret'),
        'secret finding',
      ),
      freeOf(
        findingsFrom(facts, 'critical', () => true),
        'critical finding',
      ),
    ]),
  'trust-boundary': ({ worksheet }) => [
    answered(byLabel(BOUNDARY_QUESTIONS, worksheet.boundary), 'worksheet', 'Each part has a named controller.'),
  ],
  'worst-outcome': (facts) => [worstOutcome(facts)],
  'supply-chain': (facts) => [...inspected(facts), signedOff('supply-chain', facts)],
  'high-findings': (facts) =>
    audited(facts, [
      freeOf(
        facts.findings.filter((finding) => finding.severity === 'high' && !isComparison(finding)),
        'high finding',
      ),
    ]),
  'least-privilege': (facts) => [leastPrivilege(facts), signedOff('least-privilege', facts)],
  destinations,
  'dynamic-test': dynamicTest,
  'audit-logging': (facts) => [...auditLogging(facts), identitiesOwned(facts)],
  rollback: ({ record }) => [
    answered(
      { 'rollback steps': record.rollbackSteps, 'incident contact': record.incidentContact },
      'record',
      'Both are on record.',
    ),
  ],
  authorization,
  defences,
  'pilot-record': (facts) => trackRecord('pilot-record', 'pilot', facts.policy.pilotRecord, facts),
  'limited-record': (facts) => trackRecord('limited-record', 'limited-production', facts.policy.limitedRecord, facts),
};
