import type { Release, ReleaseTraits } from '@/lib/audit/model/release';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { finding, labelOf, releaseRule } from '../release-rule';

/** A tag such as v1.2.3 or notes@1.2.3 names one release. `main` and `1.2` are meant to move. */
const RELEASE_TAG = /\d\.\d+\.\d+(?![\d.]*\.x)/;

const algorithmOf = (hash: string): string => hash.split(/[-:]/, 1)[0] ?? '';

/** Null when no two of the hashes were made the same way. */
function agree(hash: string, others: string[]): boolean | null {
  const own = hash.split(/\s+/);
  const comparable = others.filter((other) => own.some((one) => algorithmOf(one) === algorithmOf(other)));
  return comparable.length === 0 ? null : comparable.some((other) => own.includes(other));
}

function sinceApproval(release: Release, approved: ReleaseTraits | undefined): FindingDraft[] {
  const { type, name, version, hash, file, requested } = release;
  if (!approved?.hash || approved.hash === hash) return [];
  const facts = { approved: approved.hash, audited: hash };
  if (type === 'git' || type === 'oci') {
    const tag = requested?.kind === 'ref' ? requested.text : '';
    if (tag !== approved.ref || !RELEASE_TAG.test(tag)) return [];
    return [finding('approved', 'high', `The tag ${tag} of ${name} has been moved since it was approved.`, facts)];
  }
  if (approved.version !== version || agree(hash, approved.hash.split(/\s+/)) !== false) return [];
  if (file && approved.file && file !== approved.file) {
    const message = `${labelOf(release)} was approved as ${approved.file}, and is installed here from ${file}.`;
    return [finding('other-file', 'low', message, facts)];
  }
  return [finding('approved', 'critical', `${labelOf(release)} has other bytes than when it was approved.`, facts)];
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
    const findings = sinceApproval(release, approved);
    if (type === 'git' || type === 'oci') return findings;

    const served = listing?.hashes ?? [];
    const isSame = agree(hash, served);
    if (isSame === null)
      return { findings, gap: `Unknown. ${unlisted ?? 'The registry gives no hash to compare with.'}` };
    if (isSame) return findings;
    const message = `The registry now serves other bytes for ${labelOf(release)} than those that are pinned.`;
    return [...findings, finding('registry', 'critical', message, { pinned: hash, served: served.join(' ') })];
  },
);
