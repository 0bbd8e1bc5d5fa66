import { boundaryRule } from '../boundary-rule';

const VERDICTS = {
  repeated: 'It gives the same id to different sessions.',
  sequential: 'Its session ids differ in only a few characters, like a counter or a clock.',
  short: 'Its session ids are short enough to guess.',
};

export const guessableSessionRule = boundaryRule('sessionIds', {
  id: 'auth.guessable-session',
  severity: 'medium',
  cwe: ['CWE-340', 'CWE-330'],
  doc: {
    title: 'Its session ids can be guessed',
    why: 'Whoever guesses an id can join or end another user’s session. Up to three ids are compared, so a hashed counter goes unnoticed.',
    example: '`session-41`, then `session-42`.',
    remedy: 'Make ids with a secure random generator, such as `crypto.randomUUID()`.',
  },
  judge({ verdict }) {
    if (verdict === 'unguessable') return null;
    return { severity: 'medium', confidence: 'high', message: VERDICTS[verdict], facts: { verdict } };
  },
});
