import type { Source } from '@/lib/audit/model/launch';
import type { Artifact } from '@/lib/audit/model/snapshot';
import { shorten } from '@/lib/audit/text/shorten';
import { isHosted } from '@/lib/inventory/kinds';
import { storable } from '@/lib/platform/fields';
import { SOURCE_TITLES } from '@/lib/platform/outside-sources';
import { PART_TITLES, type PartState } from '@/lib/supply-chain/summary';
import { evidenced, gap, met, ofThisArtifact, ofThisSnapshot, orEvidence, type Condition } from './conditions';
import type { Facts } from './facts';

const REASON_CHARS = 160;

const titleOf = ({ part }: PartState): string => PART_TITLES[part].toLowerCase();

/** Code that nothing can analyse, such as a compiled program, is as unread as code that could not be fetched. */
export function isUnknown({ part, state }: PartState): boolean {
  return state === 'unknown' || state === 'partial' || (part === 'code' && state === 'not-applicable');
}

function unknownIn(entry: PartState): string {
  const label = entry.state === 'partial' ? 'Partly unknown' : 'Unknown';
  return `${label}: ${titleOf(entry)} (${shorten(entry.reason ?? '', REASON_CHARS).replace(/\.$/, '')}).`;
}

/** What is unknown holds the row. So does a source that was turned off, if the policy requires outside sources. */
export function inspected(facts: Facts): Condition[] {
  const evidence = evidenced('supply-chain', facts, ofThisSnapshot);
  const { inspection, kind, policy } = facts;
  if (isHosted(kind) || kind === 'catalogue') return [evidence];
  if (!inspection) {
    return orEvidence(gap('missing', 'This snapshot has not been inspected.', 'audit', 'Audit it now'), evidence);
  }
  if (inspection.parts.every(({ state }) => state === 'not-applicable')) return [evidence];

  const unknown = inspection.parts.filter(isUnknown);
  const checked = inspection.parts.filter(({ state }) => state === 'checked').map(titleOf);
  const off = inspection.off.map((source) => SOURCE_TITLES[source]);
  const detail = [
    ...(checked.length > 0 ? [`Inspected: ${checked.join(', ')}.`] : []),
    ...unknown.map(unknownIn),
    ...(off.length > 0 ? [`Turned off, so not checked: ${off.join(', ')}.`] : []),
  ].join(' ');
  if (unknown.length === 0 && !(policy.requireOutside && off.length > 0)) return [met(detail)];
  return orEvidence(gap('missing', detail, 'supply-chain', 'Fix what kept it from being checked'), evidence);
}

/** Gatehouse sees when a tag or branch moves, but whoever starts the server would already be running the new code. */
export function pinned(facts: Facts, source: Source, { name, version, hash }: Artifact): Condition[] {
  const short = `${hash.slice(0, 23)}…`;
  const floats = (what: string, advice: string): Condition[] =>
    orEvidence(
      gap('not-met', `Its ${what} gave ${short}, but can move.`, 'record', advice),
      evidenced('artifact', facts, ofThisSnapshot, ofThisArtifact),
    );
  if (source.type === 'oci') {
    return isByDigest(source) ? [met(`Pinned by image digest (${short}).`)] : floats('tag', 'Name the image by digest');
  }
  if (source.type === 'git') {
    const byCommit = source.ref !== null && hash.endsWith(source.ref.toLowerCase()) && source.ref.length >= 40;
    return byCommit ? [met(`Pinned to commit ${source.ref}.`)] : floats('branch or tag', 'Name the full commit');
  }
  return [met(storable(`Pinned to ${name}${version ? ` ${version}` : ''} (${short}).`))];
}

export function isByDigest(source: Source): boolean {
  return source.type === 'oci' && /@sha256:[0-9a-f]{64}$/.test(source.image);
}
