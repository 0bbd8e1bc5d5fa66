import { localHttpRule } from '../local-http-rule';

const WEAKNESSES = {
  repeated: 'gives several clients the same session id',
  short: 'gives out session ids that are short enough to guess',
  sequential: 'gives out session ids that follow a counter or a clock',
};

export const localSession = localHttpRule({
  id: 'auth.local-session',
  version: 1,
  severity: 'high',
  cwe: ['CWE-330', 'CWE-340'],
  doc: {
    title: 'A local server’s session ids can be guessed',
    why: 'Whoever guesses an id can act in another client’s session. It is high when the configured launch serves HTTP, and medium for an optional mode.',
    example: 'Its sessions are `session-1`, `session-2` and `session-3`.',
    remedy: 'Make each id from a secure random source, such as `crypto.randomUUID()`.',
  },
  judge({ listener, full }) {
    const verdict = listener.challenges?.sessionIds;
    return verdict && verdict !== 'unguessable' ? { severity: full, what: WEAKNESSES[verdict] } : null;
  },
});
