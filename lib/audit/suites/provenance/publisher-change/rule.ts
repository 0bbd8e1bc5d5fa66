import type { Listing, ReleaseTraits } from '@/lib/audit/model/release';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { finding } from '../../finding';
import { labelOf, listingRule, newPublisherOf, unknown } from '../release-rule';

function publisherChange(listing: Listing, label: string, approved: ReleaseTraits | undefined): FindingDraft[] {
  const { publisher, attestation, earlier } = listing;
  if (approved?.publisher && publisher && attestation.status !== 'verified') {
    if (publisher === approved.publisher) return [];
    const isColleague = approved.maintainers?.includes(publisher);
    const message = `${label} was published by ${publisher}, and the approved version by ${approved.publisher}.`;
    return [finding('publisher', isColleague ? 'low' : 'medium', message, { publisher, before: approved.publisher })];
  }
  const stranger = newPublisherOf(listing);
  if (!stranger) return [];
  const before = sortedSet(earlier.flatMap((release) => release.publisher ?? []));
  // Teams take turns. It is a hand-over when none of those who published before can do so now.
  const isHandedOver =
    listing.maintainers.length > 0 && !before.some((account) => listing.maintainers.includes(account));
  const message = `${label} was published by ${stranger}, and the releases before it by ${before.join(', ')}.`;
  return [
    finding('publisher', isHandedOver ? 'medium' : 'low', message, { publisher: stranger, before: before.join(', ') }),
  ];
}

function maintainerChange({ maintainers }: Listing, name: string, before: string[] = []): FindingDraft[] {
  const added = maintainers.filter((account) => !before.includes(account));
  if (before.length === 0 || added.length === 0) return [];
  const facts = { added: added.join(', '), before: before.join(', ') };
  const areAllNew = added.length === maintainers.length;
  const message = areAllNew
    ? `${name} has changed hands since it was approved: it now belongs to ${facts.added}.`
    : `Since ${name} was approved, more accounts can publish it: ${facts.added}.`;
  return [finding('maintainers', areAllNew ? 'high' : 'low', message, facts)];
}

function signerChange({ attestation }: Listing, label: string, approved: ReleaseTraits | undefined): FindingDraft[] {
  if (attestation.status !== 'verified' || !approved) return [];
  const { signer, repository } = attestation;
  const isElsewhere =
    repository && approved.repository && repository.toLowerCase() !== approved.repository.toLowerCase();
  const before = approved.signer ?? (isElsewhere ? approved.repository : undefined);
  if (!before || before === signer) return [];
  const message = `${label} was built by ${signer}, and the approved version by ${before}.`;
  return [finding('signer', repository && !isElsewhere ? 'low' : 'medium', message, { signer, before })];
}

export const publisherChanged = listingRule(
  {
    id: 'provenance.publisher-change',
    severity: 'high',
    compares: true,
    cwe: ['CWE-1357'],
    doc: {
      title: 'Someone else publishes it now',
      why: 'A package that is sold, handed over or taken over keeps its name and its users.',
      example: 'None of the accounts that maintained it at approval is left.',
      remedy:
        'Find the change announced in the project’s repository, and read the release’s changes before you approve it.',
    },
  },
  (listing, release, approved) => {
    if (!listing.publisher && listing.maintainers.length === 0 && listing.attestation.status !== 'verified') {
      return unknown('The registry does not say who publishes it. A mirror may have dropped that.');
    }
    const findings = [
      ...publisherChange(listing, labelOf(release), approved),
      ...maintainerChange(listing, release.name, approved?.maintainers),
      ...signerChange(listing, labelOf(release), approved),
    ];
    const isHidden =
      (approved?.publisher && !listing.publisher) || (approved?.maintainers && listing.maintainers.length === 0);
    return isHidden ? { findings, gap: 'Unknown. The registry says less of its accounts than at approval.' } : findings;
  },
);
