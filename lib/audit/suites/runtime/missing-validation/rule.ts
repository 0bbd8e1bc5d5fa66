import { findingsOf, type Proof } from '../proof/findings';
import { type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';

/** Many servers report an error as an ordinary result. */
const COMPLAINT =
  /\b(?:\w{0,20}error|invalid|failed|must|expected|required|unknown|unsupported|cannot|not (?:a|valid|allowed|found))\b/i;

function breachOf({ probe }: Trial): string | undefined {
  if (probe.kind === 'unknown-field') return probe.variant === 'forbidden' ? 'an undeclared field' : undefined;
  if (probe.kind === 'oversized') return probe.variant === 'past-limit' ? 'a value past the limit' : undefined;
  return probe.variant === 'not-in-enum' ? 'a value that is not on the list' : 'a value of the wrong type';
}

function proofOf(trial: Trial): Proof[] {
  const { call, probe, events, purpose } = trial;
  const breach = breachOf(trial);
  if (!breach || call.unlisted) return [];
  const event = events.find((one) => JSON.stringify(one).includes(probe.marker));
  // Dropping an unknown field is as safe as refusing it.
  const accepted =
    probe.kind !== 'unknown-field' && call.outcome === 'answered' && !COMPLAINT.test(call.result.slice(0, 200));
  if (!event && !accepted) return [];
  const says = (names: string): string =>
    `${event ? 'acted on' : 'accepted'} ${breach}${purpose.label ? ` in ${names}` : ''}, which its schema rules out.`;
  return [{ trial, event, severity: 'low', confidence: event ? 'certain' : 'medium', says }];
}

export const missingValidation = runtimeRule({
  id: 'runtime.missing-validation',
  version: 1,
  severity: 'low',
  hazard: null,
  cwe: ['CWE-20'],
  owasp: ['MCP05:2025'],
  doc: {
    title: 'A tool does not enforce its own schema',
    why: 'A schema only advises the model. Unless the server checks it, the types, lists and limits that a reviewer reads there protect nothing. Dropping an unknown field counts as a check.',
    example: '`count` is declared as a number, and a call with text in it is carried out.',
    remedy: 'Ask the publisher to validate arguments against the schema before the tool runs.',
  },
  reads: ['snapshot'],
  check: (behaviour, { snapshot }) =>
    findingsOf(trialsOf(behaviour, snapshot, 'wrong-type', 'oversized', 'unknown-field').flatMap(proofOf)),
});
