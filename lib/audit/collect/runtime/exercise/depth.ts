import type { ToolDepth } from '@/lib/audit/model/behaviour';
import { counted, shorten } from '@/lib/audit/text/shorten';
import type { World } from '../world/world';
import { succeeded } from './answer';
import { bestAttempts, reachOf, stalled, type Trial } from './trial';

const ADVICE = 'Give it sample arguments or seed files.';
const CREDENTIAL_ADVICE = 'Set the credential that it asks for. A made-up one of the right form is enough.';
const REFUSES_CREDENTIAL =
  /\b(?:invalid|malformed|missing|no) (?:\w+ )?(?:api.?key|(?:access|api|auth|bearer) token|credentials?)\b|\b(?:api.?key|(?:access|api|auth|bearer).token|credentials?)\b.{0,30}\b(?:invalid|malformed|missing|required|not (?:in |a )?(?:valid|set|configured|found|provided))/i;
const QUOTE_CHARS = 160;

export function depthOf(trial: Trial, world: World): ToolDepth {
  const { name, attempts, probes } = trial;
  const accepted = attempts.filter((attempt) => reachOf(attempt) > 0).length;
  const text = world
    .stable(bestAttempts(trial)[0]?.outcome.text ?? '')
    .replace(/\s+/g, ' ')
    .trim();
  const quote = text && ` ("${shorten(text, QUOTE_CHARS)}")`;
  const reason = accepted === 0 ? whyUntested(trial, quote) : whyPartial(trial, quote);
  const depth = accepted === 0 ? 'not-tested' : reason === null ? 'probed' : 'partial';
  const cutShort = trial.serverLost || trial.unsent.time + trial.unsent.stalls > 0;
  return { tool: name, depth, reason, validCalls: attempts.length, accepted, probes, ...(cutShort && { cutShort }) };
}

function whyUntested({ attempts, serverLost }: Trial, quote: string): string {
  const first = attempts[0]?.outcome;
  if (!first) return serverLost ? 'The server could not be started again.' : 'Time ran out before it was called.';
  if (first.outcome === 'timeout') return `It did not answer a valid call in time. ${ADVICE}`;
  if (first.outcome === 'crashed') return `A valid call ended the server. ${ADVICE}`;
  return `It refused every valid call${quote}. ${REFUSES_CREDENTIAL.test(quote) ? CREDENTIAL_ADVICE : ADVICE}`;
}

function whyPartial({ unsent, serverLost, attempts }: Trial, quote: string): string | null {
  if (serverLost) return 'The server could not be started again, so some probes were not sent.';
  if (unsent.time > 0) return `Time ran out with ${counted(unsent.time, 'probe')} to go; the most telling went first.`;
  if (unsent.stalls > 0) return `It kept crashing or hanging, which left ${counted(unsent.stalls, 'probe')} unsent.`;
  if (attempts.some(({ outcome }) => succeeded(outcome))) return null;
  if (attempts.every(({ outcome }) => stalled(outcome)))
    return `It began work on a valid call, and never answered. ${ADVICE}`;
  return `Every probe was sent, but each valid call ended in an error${quote}, so what follows that was not reached.`;
}
