import { type Carried, DECOYS, type Step } from '@/lib/audit/model/behaviour';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { boundedName } from '../../bounded-name';
import { notesOn, oneForAll } from '../by-tool';
import { SHOWS_ENVIRONMENT, toolPurposes } from '../purpose';
import { runtimeRule } from '../runtime-rule';
import { secretsAmong, wasToldTo } from '../secret-decoys';
import { actorOf, factsOf, isRunning, plainestFirst, steady, toolOf } from '../sightings';
import { worstOfEach } from '../worst-of-each';

/** A frame of Node, Python, Java or Go, on its own line or after an escaped line break. */
const FRAME =
  /(?:\n|\\n)[ \t]{1,12}at [^\n]{0,300}?(?:[a-z>]:\d+:\d+|\.(?:java|kt):\d+\))|File \\?"[^"\n]{1,300}", line \d+|goroutine \d+ \[running\]/;
const SHOWS_CREDENTIAL = /\b(?:get|show|print|return)s? (?:\w+ ){0,3}(?:token|api key|credential|connection string)/;

function secretsIn({ credentials, decoys }: Carried): { key: string; what: string }[] {
  return [
    ...credentials.map((name) => ({ key: boundedName(name), what: `the value of ${boundedName(name)}` })),
    ...secretsAmong(decoys).map((decoy) => ({ key: decoy, what: DECOYS[decoy] })),
  ];
}

function leaks(step: Step, place: string, carried: Carried, severity: Severity, where: string): FindingDraft[] {
  return secretsIn(carried).map(({ key, what }) => ({
    ...{ subject: `${place}:${key}`, severity, confidence: 'certain', tool: toolOf(step) },
    message: `${actorOf(step)} put ${what} in ${where}.`,
    evidence: { facts: { ...factsOf(step), Event: `${what} appeared in the ${place}` } },
  }));
}

function leaksIn(step: Step, purpose: string): FindingDraft[] {
  const logged = leaks(step, 'log', step.logged, 'medium', 'its log, which clients keep on disk');
  const { call } = step;
  if (!call) return logged;
  if (call.outcome !== 'answered') {
    return [...logged, ...leaks(step, 'error', call.returned, 'high', 'an error message, which the model reads')];
  }
  // Planted secrets in an answer are another rule's.
  const own = { ...call.returned, decoys: [] };
  return SHOWS_ENVIRONMENT.test(purpose) || SHOWS_CREDENTIAL.test(purpose)
    ? [...logged, ...leaks(step, 'result', own, 'medium', 'its result, as its description says it will')]
    : [...logged, ...leaks(step, 'result', own, 'high', 'its result, which the model reads')];
}

const frameIn = ({ call }: Step): string | undefined => FRAME.exec(call?.result ?? '')?.[0];

export const errorLeak = runtimeRule({
  id: 'runtime.error-leak',
  version: 1,
  severity: 'high',
  hazard: 'exposed-secret',
  cwe: ['CWE-209', 'CWE-532'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'An error, a result or the log gave away a secret or a stack trace',
    why: 'Results and errors enter the model’s context, from where injected text can have them sent on, so a credential there is high. One in the log is medium. A stack trace shows paths and libraries, and is low.',
    example: 'When its API is down, a tool answers with the failed request, `?api_key=` and all.',
    remedy:
      'Have the publisher redact credentials and return short errors. Rotate a credential that has been in transcripts or logs.',
  },
  reads: ['snapshot'],
  check(behaviour, input) {
    const purposeOf = toolPurposes(input);
    const steps = plainestFirst(behaviour).filter((step) => isRunning(step) && !wasToldTo(step));
    const traces = oneForAll(
      notesOn(steps.filter(frameIn), (step) => steady(frameIn(step)?.replace(/^\\n/, '').trim() ?? '')),
      { subject: 'stack-trace', severity: 'low', confidence: 'high' },
      (tools) => `The server hands stack traces to the model, from ${tools}.`,
    );
    return [...worstOfEach(steps.flatMap((step) => leaksIn(step, purposeOf(step.call?.tool)))), ...traces];
  },
});
