import { speaksMcp } from '@/lib/audit/model/local-access';
import { localHttpRule, told } from '../local-http-rule';

export const localListener = localHttpRule({
  id: 'auth.local-listener',
  version: 1,
  severity: 'medium',
  cwe: ['CWE-1327', 'CWE-346'],
  doc: {
    title: 'A local server opens a port of its own',
    why: 'A dashboard, a bridge or a debugging port is a way in that no MCP client shows. Gatehouse asks only for its front page. It is medium when other machines are served that page with no token, low when the port is open to them or a web page can read it, and otherwise info.',
    example: 'A stdio server also serves a status page on `0.0.0.0:9000`.',
    remedy: 'Turn the listener off, or bind it to 127.0.0.1 and check Host and Origin.',
  },
  judge({ listener, isConfigured, isPublished }) {
    if (speaksMcp(listener) || !isConfigured) return null;
    const { address, challenges } = listener;
    if (isPublished && challenges?.fromNetwork?.accepted) {
      const facts = { 'From another address': told(challenges.fromNetwork) };
      return { severity: 'medium', what: 'opens a port that serves a page to the whole network with no token', facts };
    }
    if (isPublished && !/^(127\.|::1$)/.test(address)) return { severity: 'low', what: 'opens a port beyond loopback' };
    return challenges?.rebound.accepted || (challenges?.cors && challenges.foreignOrigin.accepted)
      ? { severity: 'low', what: 'opens a port whose page a foreign web page can read' }
      : { severity: 'info', what: 'opens a port, on which no MCP endpoint was found' };
  },
});
