import { boundaryRule } from '../boundary-rule';

const DECLARED_FROM = '2025-11-25';

export const pkceRule = boundaryRule('authorizationServer', {
  id: 'auth.pkce',
  severity: 'medium',
  cwe: ['CWE-294'],
  doc: {
    title: 'Its authorization server does not offer PKCE with S256',
    why: 'Without PKCE, whoever sees an authorization code can redeem it. From revision 2025-11-25, clients must refuse a server that does not declare it. Only the declaration is checked.',
    example: '`code_challenge_methods_supported` is missing, or holds only `plain`.',
    remedy: 'Require PKCE, and declare `"code_challenge_methods_supported": ["S256"]`.',
  },
  judge({ document }, { revision }) {
    if (!document?.hasCodeFlow) return { notApplicable: 'Its authorization server declares no sign-in by browser.' };
    const methods = document.pkceMethods;
    const facts = { document: document.url, methods: methods.join(', ') || 'none' };
    if (methods.includes('S256')) {
      const message = 'Its authorization server also offers PKCE’s plain method, which hides nothing.';
      return methods.includes('plain') ? { severity: 'info', message, facts } : null;
    }
    const mayBeUndeclared = methods.length === 0 && revision !== null && revision < DECLARED_FROM;
    const message = 'Its authorization server does not declare PKCE with S256.';
    return { severity: mayBeUndeclared ? 'low' : 'medium', message, facts };
  },
});
