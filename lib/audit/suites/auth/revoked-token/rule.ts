import { matrixRule } from '../matrix-rule';

export const revokedToken = matrixRule({
  id: 'auth.revoked-token',
  version: 1,
  severity: 'high',
  cwe: ['CWE-613'],
  owasp: ['MCP07:2025', 'MCP01:2025'],
  doc: {
    title: 'A revoked token is accepted',
    why: 'Revoking is how a stolen token is stopped. With the opt-in, Gatehouse gets a spare token, revokes it and only then presents it. It is low for a JWT that Gatehouse has just revoked, because a server may check those without asking the issuer.',
    example: 'The provider confirms the revocation, and the token still reads a record.',
    remedy: 'Ask the authorization server whether a token is active, or keep tokens short-lived.',
  },
  guard: 'revoked',
  lack: 'no identity has a token that could be revoked and tried',
  message: (who, what) => `A revoked token of ${who} still got ${what}.`,
  severityOf: (breaches) => (breaches.every(({ selfContained }) => selfContained) ? 'low' : 'high'),
});
