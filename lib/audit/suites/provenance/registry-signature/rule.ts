import { finding } from '../../finding';
import { labelOf, listingRule, unknown } from '../release-rule';

export const registrySignature = listingRule(
  {
    id: 'provenance.registry-signature',
    severity: 'critical',
    cwe: ['CWE-347'],
    doc: {
      title: 'The registry’s signature does not hold',
      why: 'An npm registry signs each version’s name and hash. A signature that fails means that this is not what was published.',
      example: 'A mirror serves a changed archive with the signature of the real one.',
      remedy: 'Do not install it. Fetch the version straight from its registry and compare the hashes.',
    },
  },
  ({ signature }, release) => {
    if (signature.status === 'verified') return [];
    const { status, reason } = signature;
    if (status === 'off') return { notApplicable: reason };
    if (status === 'unknown') return unknown(reason);
    const facts = { hash: release.hash, reason };
    return status === 'invalid'
      ? [finding('signature', 'critical', `The registry’s signature of ${labelOf(release)} fails. ${reason}`, facts)]
      : [finding('unsigned', 'medium', `${labelOf(release)} is not signed. ${reason}`, facts, 'high')];
  },
);
