import { boundaryRule, type Flaw } from '../boundary-rule';

const REQUIRED_FROM = '2025-06-18';
const CHALLENGE_OPTIONAL_FROM = '2025-11-25';

export const resourceMetadataRule = boundaryRule('resourceMetadata', {
  id: 'auth.resource-metadata',
  severity: 'medium',
  cwe: ['CWE-1059'],
  doc: {
    title: 'Its protected-resource metadata is missing or wrong',
    why: 'Clients learn from this document (RFC 9728) where to sign in and which audience to ask for. MCP requires it of servers that use OAuth from revision 2025-06-18. It is low for earlier revisions, and does not apply to a server that takes only API keys.',
    example: 'The document has no `authorization_servers`, or its `resource` is another server.',
    remedy:
      'Publish the document with this endpoint as `resource`, and name it in the 401’s `WWW-Authenticate` header.',
  },
  judge({ document, inChallenge }, { revision }) {
    const facts = { revision: revision ?? 'unknown', ...(document && { document: document.url }) };
    const flaw = (isBroken: boolean, message: string): Flaw => ({
      severity: isBroken ? 'medium' : 'low',
      message,
      facts,
    });
    const isRequired = revision !== null && revision >= REQUIRED_FROM;
    if (!document && inChallenge) return flaw(true, 'Its 401 names protected-resource metadata that is not there.');
    if (!document) return flaw(isRequired, 'It uses OAuth, but publishes no protected-resource metadata.');
    if (document.issuers.length === 0) {
      return flaw(isRequired || revision === null, 'Its protected-resource metadata names no authorization server.');
    }
    if (!document.coversEndpoint) {
      return flaw(
        true,
        `Its protected-resource metadata describes ${document.resource ?? 'no resource'}, not this endpoint.`,
      );
    }
    const mustName = isRequired && revision < CHALLENGE_OPTIONAL_FROM;
    return mustName && inChallenge === false
      ? flaw(true, `Its 401 does not name its protected-resource metadata, which revision ${revision} requires.`)
      : null;
  },
});
