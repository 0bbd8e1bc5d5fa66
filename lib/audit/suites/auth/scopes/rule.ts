import { undeclaredScopes } from '@/lib/audit/model/declared';
import { boundaryRule, type Flaw } from '../boundary-rule';

export const scopesRule = boundaryRule('scopes', {
  id: 'auth.scopes',
  severity: 'high',
  hazard: 'unexpected-access',
  cwe: ['CWE-272'],
  owasp: ['MCP02:2025'],
  reads: ['settings'],
  doc: {
    title: 'It asks for scopes that are not on record',
    why: 'Users consent to whatever the server asks for, so its access can grow with no review. A scope that its 401 demands, or that the audit’s sign-in was granted, is high. One that its metadata only offers is low.',
    example: 'The record says `files:read`, and its 401 asks for `files:read files:write`.',
    remedy: 'Have the server ask for less, or add the scope to its record and approve it again.',
  },
  judge({ demanded, granted, offered }, _, { settings }) {
    if (settings.scopes.length === 0) return { notApplicable: 'No scopes are on record to compare with.' };
    if (demanded.length + granted.length + offered.length === 0) return { notApplicable: 'It names no scopes.' };
    const beyond = (severity: Flaw['severity'], verb: string, scopes: string[]): Flaw | null => {
      const extra = undeclaredScopes(scopes, settings.scopes);
      const facts = { beyond: extra.join(' '), onRecord: settings.scopes.toSorted().join(' ') };
      const message = `It ${verb} scopes that are not on record: ${extra.join(', ')}.`;
      return extra.length > 0 ? { severity, message, facts } : null;
    };
    // Clients turn to the offered scopes only when the challenge names none.
    const menu = demanded.length > 0 ? [] : offered;
    return beyond('high', 'asks for or holds', [...demanded, ...granted]) ?? beyond('low', 'offers', menu);
  },
});
