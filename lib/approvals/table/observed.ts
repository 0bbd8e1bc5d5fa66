import { isDeclared } from '@/lib/audit/model/declared';
import { listed } from '@/lib/audit/suites/runtime/sightings';
import { counted } from '@/lib/audit/text/shorten';
import type { BehaviourSummary } from '@/lib/behaviour/summary';
import { runsLocally } from '@/lib/inventory/kinds';
import { storable } from '@/lib/platform/fields';
import {
  evidenced,
  fresh,
  gap,
  isFresh,
  met,
  ofThisArtifact,
  ofThisSnapshot,
  orEvidence,
  type Condition,
} from './conditions';
import type { Facts } from './facts';

const SANDBOX_TEST = { action: 'behaviour', text: 'Test it in the sandbox' } as const;

export function freshTest(facts: Facts): BehaviourSummary | null {
  return facts.behaviour && isFresh(facts.behaviour.observedAt, facts) ? facts.behaviour : null;
}

function untestedIn({ untested, untestedNames, tools }: BehaviourSummary): string {
  const more = untested - untestedNames.length;
  const names = storable(untestedNames.join(', ')) + (more > 0 ? ` and ${more} more` : '');
  return `${tools - untested} of ${counted(tools, 'tool')} tested in the sandbox. Not tested: ${names}.`;
}

function notTested({ behaviour, policy }: Facts): Condition {
  const old = `The last test in the sandbox is more than ${policy.evidenceFreshDays} days old.`;
  return behaviour
    ? { status: 'stale', detail: old, next: SANDBOX_TEST }
    : { status: 'missing', detail: 'This snapshot has not been tested in the sandbox.', next: SANDBOX_TEST };
}

/** A tool counts once a valid call got through to it, even if not every probe was tried. */
export function dynamicTest(facts: Facts): Condition[] {
  const evidence = evidenced('dynamic-test', facts, ofThisSnapshot, ofThisArtifact, fresh);
  if (!runsLocally(facts.kind)) return [evidence];
  const test = freshTest(facts);
  if (!test) return orEvidence(notTested(facts), evidence);
  if (test.untested > 0) {
    return orEvidence(gap('not-met', untestedIn(test), 'test-setup', 'Give sample arguments or seed files'), evidence);
  }
  const partly = test.partlyProbed > 0 ? ` ${test.partlyProbed} of them only partly probed.` : '';
  const day = test.observedAt.slice(0, 10);
  return [
    met(`${counted(test.tools, 'tool')} tested in the sandbox on ${day}, in ${counted(test.calls, 'call')}.${partly}`),
  ];
}

/** No evidence outweighs a destination that was seen. */
export function destinations(facts: Facts): Condition[] {
  const declared = met(`${counted(facts.settings.destinations.length, 'destination')} declared.`);
  const evidence = evidenced('destinations', facts, ofThisSnapshot);
  if (!runsLocally(facts.kind)) return [declared, evidence];

  const observed = facts.behaviour?.footprint.destinations ?? [];
  const undeclared = observed.filter((host) => !isDeclared(host, facts.settings.destinations));
  if (undeclared.length > 0) {
    const detail = `Observed but not declared: ${storable(listed(undeclared))}.`;
    return [declared, gap('not-met', detail, 'behaviour', 'Declare them if they are expected')];
  }
  const test = freshTest(facts);
  if (!test) return [declared, ...orEvidence(notTested(facts), evidence)];
  if (test.tools > 0 && test.untested === test.tools) {
    const detail = 'No tool was tested, so where they connect is unknown.';
    return [
      declared,
      ...orEvidence(gap('missing', detail, 'test-setup', 'Give sample arguments or seed files'), evidence),
    ];
  }
  const seen = observed.length === 0 ? 'None observed' : `${observed.length} observed, and no other,`;
  const scope = test.untested > 0 ? `, with ${counted(test.untested, 'tool')} not tested` : '';
  return [declared, met(`${seen} in the sandbox${scope}.`)];
}
