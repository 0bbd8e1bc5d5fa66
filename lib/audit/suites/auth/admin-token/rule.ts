import { inspectionRule } from '../../inspection-rule';

export const adminToken = inspectionRule('localAccess', {
  id: 'auth.admin-token',
  suite: 'auth',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-250', 'CWE-613'],
  owasp: ['MCP01:2025', 'MCP02:2025'],
  doc: {
    title: 'A local server is given a permanent administrator’s token',
    why: 'Whoever steers the server gets those rights, with no end date. It is high when the token’s own form shows an administrator’s rights. It is medium when only its name does, and for a lasting token that may carry all of its owner’s rights, such as a classic personal token or a long-lived cloud key. Only the verdict is kept, and the issuer is not asked.',
    example: '`SUPABASE_KEY` holds a JWT with the role `service_role`.',
    remedy: 'Give it a token that expires and is limited to what its tools need, then revoke this one.',
  },
  check: ({ credentials }) =>
    credentials.flatMap(({ name, permanent }) => {
      if (!permanent) return [];
      const { kind, toldBy, rights } = permanent;
      const isProven = toldBy === 'value' && rights === 'administrator';
      const reach = rights === 'administrator' ? '' : ', which lasts and may carry all of its owner’s rights';
      return {
        subject: `credential:${name}`,
        severity: isProven ? 'high' : 'medium',
        confidence: isProven ? 'high' : 'medium',
        tool: null,
        message: toldBy === 'name' ? `Going by its name, ${name} holds ${kind}.` : `${name} holds ${kind}${reach}.`,
        evidence: { facts: { Credential: name, Kind: kind, 'Told by': `Its ${toldBy}` } },
      };
    }),
});
