import { boundaryRule, type Flaw } from '../boundary-rule';

const withoutSlash = (issuer: string): string => issuer.replace(/\/$/, '');

export const serverMetadataRule = boundaryRule('authorizationServer', {
  id: 'auth.server-metadata',
  severity: 'high',
  cwe: ['CWE-345', 'CWE-319'],
  doc: {
    title: 'Its authorization server’s metadata is missing or unsafe',
    why: 'Clients send codes and secrets wherever this document (RFC 8414 or OpenID) says. It must name its own issuer, and use https.',
    example: '`token_endpoint` begins with `http://`, or `issuer` is another server.',
    remedy: 'Publish the document at the issuer’s well-known address, with that exact issuer and https endpoints.',
  },
  judge({ issuer, document }, { resourceMetadata }) {
    const facts = { issuer, ...(document && { document: document.url }) };
    const flaw = (severity: Flaw['severity'], message: string): Flaw => ({ severity, message, facts });
    if (!document) return flaw('medium', `Its authorization server, ${issuer}, publishes no metadata.`);
    if (document.plainEndpoints.length > 0) {
      return flaw('high', `Its authorization server uses plain http for: ${document.plainEndpoints.join(', ')}.`);
    }
    if (!document.hasTokenEndpoint) return flaw('medium', 'Its authorization server names no token endpoint.');
    // Where the server names no issuer, its own origin was only a guess.
    const isNamed = 'document' in resourceMetadata && Boolean(resourceMetadata.document?.issuers.length);
    if (!isNamed || document.issuer === issuer) return null;
    const message = `The metadata of ${issuer} gives its issuer as ${document.issuer ?? 'nothing'}.`;
    return flaw(withoutSlash(document.issuer ?? '') === withoutSlash(issuer) ? 'low' : 'medium', message);
  },
});
