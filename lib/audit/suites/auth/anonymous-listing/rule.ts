import { boundaryRule, exchangeFacts } from '../boundary-rule';

const PROTECTIONS = { credential: 'a credential is on record for it', metadata: 'it advertises OAuth' };
const GUARDS = {
  'fewer-tools': 'It shows a stranger fewer tools than it shows with a credential.',
  'checks-tokens': 'It refuses a made-up token, so it may guard its calls.',
  'declared-per-tool': 'Its tools declare a sign-in of their own, so it may guard its calls.',
};

export const anonymousListingRule = boundaryRule('anonymous', {
  id: 'auth.anonymous-listing',
  severity: 'high',
  cwe: ['CWE-306'],
  reads: ['accessSetup'],
  doc: {
    title: 'It lists its tools without a token',
    why: 'Anyone who can reach the server learns what it can do, and may be able to call it. It is high when the server advertises OAuth and shows no sign of checking tokens. A server that is recorded as public passes.',
    example: '`tools/list` with no Authorization header is answered in full.',
    remedy: 'Require a token on every request. If it is meant to be open, record it as public (`--public`).',
  },
  judge({ accepted, exchange, protection, guard }, _, { accessSetup }) {
    if (!accepted || accessSetup?.isPublic) return null;
    const facts = exchangeFacts(exchange);
    if (protection && !guard) {
      const message = `It lists the same tools with no token or a made-up one, although ${PROTECTIONS[protection]}.`;
      // Many open servers take an optional key, for a higher quota.
      return { severity: protection === 'metadata' ? 'high' : 'medium', confidence: 'high', message, facts };
    }
    const message = `It lists tools without a token, and is not recorded as public. ${guard ? GUARDS[guard] : ''}`;
    return { severity: 'medium', message: message.trim(), facts };
  },
});
