import { speaksMcp } from '@/lib/audit/model/local-access';
import { localHttpRule, told } from '../local-http-rule';

export const localRebinding = localHttpRule({
  id: 'auth.local-rebinding',
  version: 1,
  severity: 'high',
  cwe: ['CWE-346', 'CWE-350'],
  doc: {
    title: 'A web page can reach a local server’s HTTP mode',
    why: 'A page that a user opens can point its own name at 127.0.0.1 and call the tools of a server that checks neither Origin nor Host. It is high when the configured launch serves HTTP, and medium for an optional mode. It is one step lower when only the Origin check is missing and a browser would still ask first.',
    example: 'Started with `--port`, it answers `initialize` for `Host: rebound.example.test` with no token.',
    remedy: 'Use stdio, or a version that refuses a foreign Origin and Host with HTTP 403.',
  },
  judge({ listener, full, lesser }) {
    if (!speaksMcp(listener) || !listener.challenges) return null;
    const { rebound, foreignHost, foreignOrigin, unasked, cors } = listener.challenges;
    const facts = {
      'Foreign Host and Origin': told(rebound),
      'Foreign Host': told(foreignHost),
      'Foreign Origin': told(foreignOrigin),
    };
    if (rebound.accepted) {
      const what = 'accepts a foreign Host and Origin with no token, so a web page can call its tools by DNS rebinding';
      return { severity: full, what, facts };
    }
    if (foreignOrigin.accepted) {
      // `auth.local-cors` has the page that is let in.
      if (cors) return null;
      return unasked?.accepted
        ? {
            severity: full,
            what: 'accepts a plain-text POST from a foreign Origin, which any web page can send',
            facts,
          }
        : {
            severity: lesser,
            what: 'checks Host but accepts a foreign Origin, which MCP requires it to refuse',
            facts,
          };
    }
    return foreignHost.accepted ? { severity: 'low', what: 'checks Origin but accepts a foreign Host', facts } : null;
  },
});
