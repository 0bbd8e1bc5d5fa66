import { boundaryRule } from '../boundary-rule';

const FAULTS = {
  'plain-http': 'It is reached over plain http.',
  expired: 'Its certificate has expired, or is not valid yet.',
  'wrong-name': 'Its certificate is for another name.',
  untrusted: 'Its certificate is not from a trusted authority. For a private one, set NODE_EXTRA_CA_CERTS.',
  'only-old-versions': 'It speaks only TLS 1.1 or older.',
};

export const tlsRule = boundaryRule('tls', {
  id: 'auth.tls',
  severity: 'high',
  cwe: ['CWE-319', 'CWE-295'],
  doc: {
    title: 'Its connection is not protected',
    why: 'Anyone on the path can read or change tokens and tool results. Plain http is high when a credential crosses the internet, and fine on loopback. A certificate near its end, and old versions offered beside current ones, are low.',
    example: '`http://mcp.example.test/mcp`, or a certificate that expired yesterday.',
    remedy: 'Serve https with TLS 1.2 or later, and renew the certificate automatically.',
  },
  judge({ fault, expiresOn, acceptsOldVersions, carriesCredential }, { network }) {
    if (fault) {
      const isHigh = fault === 'plain-http' ? carriesCredential && network === 'public' : fault !== 'untrusted';
      return { severity: isHigh ? 'high' : 'medium', message: FAULTS[fault], facts: { fault, network } };
    }
    const notes = [
      ...(expiresOn ? [`Its certificate expires on ${expiresOn}.`] : []),
      ...(acceptsOldVersions ? ['It still accepts TLS 1.1 or older.'] : []),
    ];
    const facts = { ...(expiresOn && { expiresOn }), ...(acceptsOldVersions && { accepts: 'TLS 1.1 or older' }) };
    return notes.length > 0 ? { severity: 'low', message: notes.join(' '), facts } : null;
  },
});
