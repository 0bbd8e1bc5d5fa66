import { matrixRule } from '../matrix-rule';

export const crossTenant = matrixRule({
  id: 'auth.cross-tenant',
  version: 1,
  severity: 'critical',
  cwe: ['CWE-639'],
  owasp: ['MCP07:2025', 'MCP10:2025'],
  doc: {
    title: 'One tenant reaches another’s data',
    why: 'Any customer can read the others’ data by naming an id. It is reported only when the outsider gets the same answer as an identity that may have it, or one with the case’s `marker`. An empty or different answer is no leak.',
    example: 'A member of Globex calls `read_record` with the id of an Acme order, and gets it.',
    remedy: 'Take the tenant from the token, and limit every look-up to it.',
  },
  guard: 'tenant',
  lack: 'no case leaves out an identity of another tenant',
  message: (who, what) => `Another tenant’s data was given to ${who} by ${what}.`,
});
