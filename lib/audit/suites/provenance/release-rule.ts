import type { Listing, Release, ReleaseTraits } from '@/lib/audit/model/release';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { inspectionRule } from '../inspection-rule';

type Described = Pick<Rule, 'id' | 'severity' | 'cwe' | 'doc' | 'asksOutside'> & {
  version?: number;
  /** It compares with what was approved. */
  compares?: true;
};
type Judged = ReturnType<Rule['check']>;

export function releaseRule(
  { compares, ...rule }: Described,
  check: (release: Release, approved: ReleaseTraits | undefined) => Judged,
): Rule {
  return inspectionRule('release', {
    ...{ suite: 'provenance', version: 1, hazard: null, owasp: ['MCP04:2025'], ...rule },
    reads: compares ? ['approvedTraits'] : [],
    check: (release, input) => check(release, approvedOf(release, input)),
  });
}

/** A rule over what a package registry says. Where that did not answer, the result is unknown. */
export function listingRule(
  rule: Described,
  check: (listing: Listing, release: Release, approved: ReleaseTraits | undefined) => Judged,
): Rule {
  return releaseRule({ ...rule, asksOutside: true }, (release, approved) => {
    if (release.listing) return check(release.listing, release, approved);
    return release.unlisted
      ? unknown(release.unlisted)
      : { notApplicable: 'It does not come from a package registry.' };
  });
}

/** What was approved of another package says nothing of this one. */
function approvedOf({ name }: Release, { approvedTraits }: RuleInput): ReleaseTraits | undefined {
  const approved = approvedTraits?.release;
  return approved && (approved.name ?? name) === name ? approved : undefined;
}

export function unknown(reason: string): Unobserved {
  return { skipped: `Unknown. ${reason}` };
}

export function labelOf({ name, version }: Release): string {
  return version ? `${name} ${version}` : name;
}

/** An account that published none of the releases before this one. A build that proves its repository is no stranger. */
export function newPublisherOf({ publisher, earlier, attestation }: Listing): string | null {
  const known = earlier.flatMap((release) => release.publisher ?? []);
  const isNew = publisher !== null && known.length > 0 && !known.includes(publisher);
  return isNew && attestation.status !== 'verified' ? publisher : null;
}
