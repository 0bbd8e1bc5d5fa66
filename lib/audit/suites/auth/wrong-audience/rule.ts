import { matrixRule } from '../matrix-rule';

export const wrongAudience = matrixRule({
  id: 'auth.wrong-audience',
  version: 1,
  severity: 'high',
  cwe: ['CWE-863'],
  owasp: ['MCP07:2025'],
  doc: {
    title: 'A token for another resource is accepted',
    why: 'Any other service of the same provider could replay its users’ tokens here. MCP requires a server to accept only tokens that were issued for it. A token that Gatehouse asks for is tried only if its claims, or introspection, show another audience.',
    example: 'A token for `https://wiki.example.test` lists the tools.',
    remedy: 'Refuse a token whose audience is not this server’s own resource identifier.',
  },
  guard: 'wrong-audience',
  lack: 'nothing that needs a token is listed for the identities',
  message: (who, what) => `A token that was issued to ${who} for another resource got ${what}.`,
});
