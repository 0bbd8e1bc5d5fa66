import type { Snapshot } from '@/lib/audit/model/snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import type { ReportedSnapshot } from './report';

export function toReported(snapshot: Snapshot): ReportedSnapshot {
  const { digest, digestVersion, parts, catalogue, settings, artifact, listing } = snapshot;
  return { digest, digestVersion, parts, ...catalogue, settings, artifact, listing };
}

/** Hashes are computed afresh, so that a baseline which someone has edited means what it now says. */
export function fromReported(reported: ReportedSnapshot): Snapshot {
  const { digest, digestVersion, parts, settings, artifact, listing, ...catalogue } = reported;
  return keepParts(buildSnapshot({ settings, artifact, listing, catalogue }), Object.keys(parts));
}

/** The snapshot as one that knows only some parts, and is compared on those alone. */
export function keepParts(snapshot: Snapshot, names: readonly string[]): Snapshot {
  const parts = Object.entries(snapshot.parts).filter(([name]) => names.includes(name));
  return { ...snapshot, parts: Object.fromEntries(parts) };
}
