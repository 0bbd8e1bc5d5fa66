import { matrixRule } from '../matrix-rule';

export const expiredToken = matrixRule({
  id: 'auth.expired-token',
  version: 1,
  severity: 'high',
  cwe: ['CWE-613'],
  owasp: ['MCP07:2025', 'MCP01:2025'],
  doc: {
    title: 'An expired token is accepted',
    why: 'A token that works after its expiry works for ever, for whoever finds it in a log or a backup. MCP requires HTTP 401. Gatehouse keeps an identity’s earlier token, and tries it once it has been expired for five minutes.',
    example: 'A token that expired an hour ago still lists the tools.',
    remedy: 'Check the expiry of the token on every request.',
  },
  guard: 'expired',
  lack: 'nothing that needs a token is listed for the identities',
  message: (who, what) => `An expired token of ${who} still got ${what}.`,
});
