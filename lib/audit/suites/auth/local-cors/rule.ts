import { speaksMcp } from '@/lib/audit/model/local-access';
import { localHttpRule, told } from '../local-http-rule';

export const localCors = localHttpRule({
  id: 'auth.local-cors',
  version: 1,
  severity: 'high',
  cwe: ['CWE-942', 'CWE-346'],
  doc: {
    title: 'A local server’s HTTP mode lets any web origin in',
    why: 'With no token and CORS open to all, any page that a user opens can call the tools and read their answers. It is high when the configured launch serves HTTP, medium for an optional mode, and low when the request that follows the preflight is refused.',
    example: 'Its answer to a foreign page has `Access-Control-Allow-Origin: *`.',
    remedy: 'Send no CORS headers, or list the origins that may call it.',
  },
  judge({ listener, full }) {
    if (!speaksMcp(listener) || !listener.challenges?.cors) return null;
    const { cors, foreignOrigin } = listener.challenges;
    const facts = {
      'Access-Control-Allow-Origin': cors === 'any' ? '*' : 'The origin that asked',
      'Foreign Origin': told(foreignOrigin),
    };
    return foreignOrigin.accepted
      ? { severity: full, what: 'lets any web page call its tools and read the answers, with no token', facts }
      : { severity: 'low', what: 'allows any origin in a preflight, though it refuses the request itself', facts };
  },
});
