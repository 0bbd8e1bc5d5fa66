import type { FindingDraft } from '@/lib/audit/model/rule';
import { finding } from '../../finding';
import { labelOf, listingRule, newPublisherOf, unknown } from '../release-rule';

const LONG_SILENCE_DAYS = 365;

export const releaseHistory = listingRule(
  {
    id: 'provenance.release-history',
    severity: 'medium',
    cwe: ['CWE-1104'],
    doc: {
      title: 'It is very new, dormant, or suddenly revived',
      why: 'Few people have looked at a package under 30 days old. One without a release for 18 months may never get a fix. A release after a silent year can be a takeover.',
      example: 'After two quiet years, a new account publishes a patch release.',
      remedy: 'Look at the repository’s activity, and prefer a release that has been out for some time.',
    },
  },
  (listing, release) => {
    const { first, last, isNew, isDormant, gapDays } = listing.history;
    if (!first || !last) return unknown('The registry keeps no release times.');
    const findings: FindingDraft[] = [];
    if (isNew) findings.push(finding('new', 'low', `${release.name} was first published on ${first}.`, { first }));
    if (isDormant)
      findings.push(finding('dormant', 'low', `${release.name} has had no release since ${last}.`, { last }));
    if (gapDays !== null && gapDays >= LONG_SILENCE_DAYS) {
      const stranger = newPublisherOf(listing);
      const message = `${labelOf(release)} came after ${gapDays} days without a release${stranger ? `, from a new account, ${stranger}` : ''}.`;
      findings.push(finding('revived', stranger ? 'medium' : 'info', message, { days: String(gapDays) }));
    }
    return findings;
  },
);
