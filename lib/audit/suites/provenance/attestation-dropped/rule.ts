import { finding } from '../../finding';
import { labelOf, listingRule, newPublisherOf, unknown } from '../release-rule';

export const attestationDropped = listingRule(
  {
    id: 'provenance.attestation-dropped',
    severity: 'high',
    compares: true,
    cwe: ['CWE-345'],
    doc: {
      title: 'Earlier releases were attested, and this one is not',
      why: 'Someone with a stolen token can publish, but cannot sign as the project’s workflow. It is high when the account is new too.',
      example: '1.4.0 was built by the release workflow. 1.4.1 was uploaded from a laptop.',
      remedy: 'Stay on the attested version until the maintainers confirm the release.',
    },
  },
  (listing, release, approved) => {
    const { attestation, earlier } = listing;
    if (attestation.status === 'unknown') return unknown(attestation.reason);
    if (attestation.status === 'off') return { notApplicable: attestation.reason };
    // A thief may publish several versions in a row.
    const attested = approved?.signer ? approved.version : earlier.slice(0, 3).find((one) => one.attested)?.version;
    if (attestation.status !== 'absent' || !attested) return [];
    const stranger = newPublisherOf(listing);
    const message = `${labelOf(release)} has no attestation, though ${attested} had one.`;
    const facts = { version: release.version ?? '', attested };
    return stranger
      ? [finding('attestation', 'high', `${message} It comes from a new account, ${stranger}.`, facts, 'high')]
      : [finding('attestation', 'medium', message, facts, 'high')];
  },
);
