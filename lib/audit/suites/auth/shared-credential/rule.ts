import { matrixRule } from '../matrix-rule';

export const sharedCredential = matrixRule({
  id: 'auth.shared-credential',
  version: 1,
  severity: 'high',
  cwe: ['CWE-441', 'CWE-639'],
  owasp: ['MCP02:2025', 'MCP07:2025'],
  doc: {
    title: 'A user gets a resource that is not theirs',
    why: 'A server that reaches its back end with one credential for everybody lends that credential’s reach to each user. From outside, it shows as a user getting something of their own tenant that only others may have. A missing check of the owner looks the same.',
    example: 'A member reads a colleague’s private document, through the server’s service account.',
    remedy: 'Act downstream as the user, by token exchange, or check the user’s right to each object first.',
  },
  guard: 'owner',
  lack: 'no case leaves out an identity of the same tenant and role',
  message: (who, what) => `Something that belongs to another user was given to ${who} by ${what}.`,
});
