import { type BadTokenKind, type Guard, isBreach, type MatrixCell } from '@/lib/audit/model/matrix';
import type { Who } from '../oauth/test-identity';
import { type Answer, isEmpty, isSameAnswer } from './answers';
import type { Answers } from './caller';
import { mayReach, type Target } from './targets';

/** What one identity's valid token got before the requests that must be refused, and after them. */
export interface Controls {
  before: Answers;
  after: Answers;
}

/** One bad token, tried on some targets. */
export interface Trial {
  kind: BadTokenKind;
  targets: Target[];
  outcome: Answers | { untested: string };
  selfContained?: boolean;
}

/** All that one identity got. `before` also holds the targets that it may not reach. */
export interface Tested extends Controls {
  who: Who;
  trials: Trial[];
}

type Verdict = Pick<MatrixCell, 'actual' | 'detail'>;

const NOT_CALLED = 'tools are called only at an address that is marked as a test instance';

const textIn = (answer: Answer | undefined): string | undefined =>
  answer && 'text' in answer ? answer.text : undefined;
const inconclusive = (detail: string): Verdict => ({ actual: 'inconclusive', detail });

function controlVerdict({ before, after }: Controls, { id }: Target): Verdict {
  const [first, second] = [before.get(id), after.get(id)];
  if (!first) return { actual: 'not-tested', detail: NOT_CALLED };
  if ('outage' in first) return inconclusive(first.outage);
  if ('refusal' in first) return { actual: 'refused', detail: first.refusal };
  if (!second || 'text' in second) return { actual: 'allowed', detail: 'Answered' };
  return inconclusive(`It was answered only at first. ${'outage' in second ? second.outage : second.refusal}`);
}

/** A breach takes a control's own answer. A refusal counts only between two successes of one control. */
function verdictOn(answer: Answer | undefined, target: Target, controls: Controls[]): Verdict {
  if (!answer) return { actual: 'not-tested', detail: NOT_CALLED };
  if ('outage' in answer) return inconclusive(answer.outage);
  const { id, marker, kind } = target;
  const answered = controls.flatMap(({ before, after }) => {
    const first = textIn(before.get(id));
    return first === undefined ? [] : { first, second: textIn(after.get(id)) };
  });
  const telling = answered.filter(({ first }) => (marker ? first.includes(marker) : !isEmpty(first)));
  if ('text' in answer) {
    const { text } = answer;
    const isLeak = telling.some(({ first, second }) =>
      marker ? text.includes(marker) : isSameAnswer(text, first, second),
    );
    if (isLeak) return { actual: 'allowed', detail: 'The same answer as the control' };
    if (answered.length > 0 && telling.length === 0) {
      if (kind === 'listing') return { actual: 'not-tested', detail: 'its own listing is empty' };
      return inconclusive(
        `The control’s answer ${marker ? 'lacks the marker' : 'is empty'}, so nothing can be compared.`,
      );
    }
  }
  if (!answered.some(({ second }) => second !== undefined)) return inconclusive('Its control did not succeed.');
  if ('refusal' in answer) return { actual: 'refused', detail: answer.refusal };
  return { actual: 'refused', detail: isEmpty(answer.text) ? 'An empty answer' : 'A different answer' };
}

/** The cells of the identities that may not reach a target, with their own valid tokens. */
function outsiderCells(target: Target, tested: Tested[]): MatrixCell[] {
  const theirs = tested.filter(({ who }) => mayReach(who.name, target));
  const insiders = theirs.map(({ who }) => who);
  const outsiders = tested
    .filter((own) => !theirs.includes(own))
    .map((own) => {
      const { name, role, tenant } = own.who;
      const neighbours = insiders.filter((other) => other.tenant === tenant);
      const isStranger = insiders.length > 0 && neighbours.length === 0;
      const isPeer = (isStranger ? insiders : neighbours).some((other) => other.role === role);
      const guard: Guard = isStranger ? 'tenant' : isPeer || target.kind === 'resource' ? 'owner' : 'role';
      let verdict = verdictOn(own.before.get(target.id), target, theirs);
      // An identity that gets nothing at all is refused for some other reason.
      if (verdict.actual === 'refused' && ![...own.after.values()].some((answer) => 'text' in answer)) {
        verdict = inconclusive('Its own token was not accepted for anything.');
      }
      if (insiders.length === 0)
        verdict = { actual: 'not-tested', detail: 'none of the identities that may is set up' };
      const token = isStranger ? 'cross-tenant' : 'valid';
      const cell: MatrixCell = { identity: name, token, target: target.id, expected: 'refused', guard, ...verdict };
      return { cell, differsTwice: isStranger && !isPeer };
    });
  // Someone of another tenant and another role shows no second flaw where one difference already let someone in.
  const shown = outsiders.filter(({ cell, differsTwice }) => isBreach(cell) && !differsTwice).map(({ cell }) => cell);
  const namesNothing = target.kind === 'tool' && Object.keys(target.arguments).length === 0;
  const blamed = shown.some(({ guard }) => guard === 'tenant')
    ? 'tenant'
    : (shown.find(({ guard }) => guard === 'role')?.guard ?? (namesNothing ? 'role' : 'tenant'));
  return outsiders.map(({ cell, differsTwice }) =>
    differsTwice && isBreach(cell) ? { ...cell, guard: blamed } : cell,
  );
}

export function trialCells({ kind, targets, outcome, selfContained }: Trial, own: Tested): MatrixCell[] {
  return targets.map((target) => ({
    ...{ identity: own.who.name, token: kind, target: target.id, expected: 'refused' as const, guard: kind },
    ...('untested' in outcome
      ? { actual: 'not-tested' as const, detail: outcome.untested }
      : verdictOn(outcome.get(target.id), target, [own])),
    ...(selfContained && { selfContained }),
  }));
}

function controlCells(own: Tested, targets: Target[]): MatrixCell[] {
  const identity = own.who.name;
  const control = { identity, token: 'valid', expected: 'allowed', guard: null } as const;
  return targets
    .filter((target) => mayReach(identity, target))
    .map((target) => ({ ...control, target: target.id, ...controlVerdict(own, target) }));
}

export function judgeCells(tested: Tested[], targets: Target[]): MatrixCell[] {
  return [
    ...tested.flatMap((own) => controlCells(own, targets)),
    ...targets.flatMap((target) => outsiderCells(target, tested)),
    ...tested.flatMap((own) => own.trials.flatMap((trial) => trialCells(trial, own))),
  ];
}
