import { boundaryRule, exchangeFacts } from '../boundary-rule';

export const redirectUriRule = boundaryRule('redirect', {
  id: 'auth.redirect-uri',
  severity: 'high',
  cwe: ['CWE-601'],
  doc: {
    title: 'Its authorization server redirects to an address that was not registered',
    why: 'A link can then send a user’s authorization code to somebody else. It is high for another host, and medium for a longer path.',
    example: 'A client registered `https://app.example.test/cb`, and the browser is sent to another host.',
    remedy: 'Compare `redirect_uri` exactly with the registered ones, and show an error instead of redirecting.',
  },
  judge({ accepted, exchange, redirectUri, differs }) {
    if (!accepted) return null;
    return {
      severity: differs === 'host' ? 'high' : 'medium',
      message: `Its authorization server sends the browser to a ${differs} that the client never registered.`,
      facts: { ...exchangeFacts(exchange), redirectUri },
    };
  },
});
