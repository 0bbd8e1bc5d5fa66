import { speaksMcp } from '@/lib/audit/model/local-access';
import { localHttpRule, told } from '../local-http-rule';

export const localExposure = localHttpRule({
  id: 'auth.local-exposure',
  version: 1,
  severity: 'high',
  cwe: ['CWE-1327', 'CWE-306'],
  doc: {
    title: 'A local server answers its whole network without a token',
    why: 'Anyone on the same network can call its tools with the user’s credentials. It is high when the configured launch serves HTTP, and medium for an optional mode. A container counts only if its launch publishes the port beyond loopback.',
    example: 'It listens on `0.0.0.0:3000` and answers `initialize` from another address.',
    remedy: 'Listen on 127.0.0.1, or require a token.',
  },
  judge({ listener, isPublished, full }) {
    const answer = listener.challenges?.fromNetwork;
    if (!speaksMcp(listener) || !isPublished || !answer?.accepted) return null;
    const what = 'listens beyond loopback and asks for no token, so anyone on the network can call its tools';
    return { severity: full, what, facts: { 'From another address': told(answer) } };
  },
});
