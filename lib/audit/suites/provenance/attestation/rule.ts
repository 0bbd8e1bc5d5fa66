import { finding } from '../../finding';
import { labelOf, listingRule, unknown } from '../release-rule';

const ownerOf = (url: string): string => url.toLowerCase().replace(/\/[^/]*$/, '');

export const attestation = listingRule(
  {
    id: 'provenance.attestation',
    severity: 'high',
    cwe: ['CWE-345', 'CWE-347'],
    doc: {
      title: 'The build attestation is false, or there is none',
      why: 'A Sigstore attestation proves which repository and workflow built these bytes. Most packages have none, which is only noted.',
      example: 'A package names a well-known repository, and its attestation was signed by a fork.',
      remedy:
        'Do not approve a package whose attestation fails. Ask a publisher without one to release from CI with provenance.',
    },
  },
  ({ attestation }, release) => {
    const label = labelOf(release);
    if (attestation.status === 'verified') {
      const { repository: built, signer } = attestation;
      const claimed = release.repository;
      if (!built || !claimed || claimed.attested) return [];
      // npm refuses such a release. A Python index does not, and a renamed repository leaves old links behind.
      const mayBeRenamed = release.type === 'pypi' && ownerOf(built) === ownerOf(claimed.url);
      const message = `${label} names ${claimed.url} as its source, but was built from ${built}.`;
      return [finding('repository', mayBeRenamed ? 'low' : 'high', message, { claimed: claimed.url, built, signer })];
    }
    const { status, reason } = attestation;
    if (status === 'off') return { notApplicable: reason };
    if (status === 'unknown') return unknown(reason);
    return status === 'invalid'
      ? [finding('attestation', 'high', `The attestation of ${label} fails. ${reason}`, { hash: release.hash, reason })]
      : [finding('unattested', 'info', `Nothing proves where ${label} was built: it has no attestation.`, {})];
  },
);
