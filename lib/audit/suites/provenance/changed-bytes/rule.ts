import { algorithmOf } from '@/lib/audit/model/dependencies';
import type { Release, ReleaseTraits } from '@/lib/audit/model/release';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { finding } from '../../finding';
import { labelOf, releaseRule, unknown } from '../release-rule';

/** Null when no two of the hashes were made the same way. */
function agree(hash: string, others: string[]): boolean | null {
  const own = hash.split(/\s+/);
  const comparable = others.filter((other) => own.some((one) => algorithmOf(one) === algorithmOf(other)));
  return comparable.length === 0 ? null : comparable.some((other) => own.includes(other));
}

function sinceApproval(release: Release, approved: ReleaseTraits | undefined): FindingDraft[] {
  const { version, hash, file } = release;
  if (!approved?.hash || approved.hash === hash) return [];
  const facts = { approved: approved.hash, audited: hash };
  if (approved.version !== version || agree(hash, approved.hash.split(/\s+/)) !== false) return [];
  if (file && approved.file && file !== approved.file) {
    const message = `${labelOf(release)} was approved as ${approved.file}, and is installed here from ${file}.`;
    return [finding('other-file', 'low', message, facts)];
  }
  return [finding('approved', 'critical', `${labelOf(release)} has other bytes than when it was approved.`, facts)];
}

/** A commit or a digest cannot change, and a branch is meant to, so only a release's tag is judged. */
function movedTag(
  { name, hash, requested, tagTarget }: Release,
  approved: ReleaseTraits | undefined,
): FindingDraft[] | Unobserved {
  if (!requested || tagTarget === undefined) return [];
  const before = (approved?.ref === requested.text && approved.hash) || hash;
  const now = [tagTarget, hash].find((target) => target && target !== before);
  if (now) return [finding('tag', 'high', `The tag ${requested.text} of ${name} has been moved.`, { before, now })];
  return tagTarget === null ? unknown('Where its tag leads now could not be learned.') : [];
}

export const changedBytes = releaseRule(
  {
    id: 'provenance.changed-bytes',
    severity: 'critical',
    asksOutside: true,
    compares: true,
    cwe: ['CWE-494', 'CWE-353'],
    doc: {
      title: 'The same version has new bytes',
      why: 'A released version must never change. If it has, someone replaced it at the registry, at a mirror or on the way.',
      example: 'The registry gives 1.4.0 another hash than the pinned one, or the tag v1.4.0 points to another commit.',
      remedy: 'Stop installing it. Compare both copies, and ask the publisher and whoever runs your mirror.',
    },
  },
  (release, approved) => {
    const { type, hash, listing, unlisted } = release;
    if (type === 'local') return { notApplicable: 'Local files have no released version.' };
    if (type === 'git' || type === 'oci') return movedTag(release, approved);

    const findings = sinceApproval(release, approved);
    const served = listing?.hashes ?? [];
    const isSame = agree(hash, served);
    if (isSame === null)
      return { findings, gap: `Unknown. ${unlisted ?? 'The registry gives no hash to compare with.'}` };
    if (isSame) return findings;
    const message = `The registry now serves other bytes for ${labelOf(release)} than those that are pinned.`;
    return [...findings, finding('registry', 'critical', message, { pinned: hash, served: served.join(' ') })];
  },
);
