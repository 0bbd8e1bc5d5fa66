// Hashes that Gatehouse took long before the export. They show damage that the signature would only have sealed in.
import { z } from 'zod';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { digestOf } from '@/lib/platform/hash';
import { chainHash } from '@/lib/trail/chain-hash';
import { FILES } from '../format';
import type { Problem } from './problem';
import type { ReadFile } from './read-pack';

export interface Rechecked {
  snapshot: boolean;
  evidence: number;
  events: number;
}

const nullableText = z.string().nullable();
const evidenceSchema = z.array(z.object({ path: nullableText, hash: z.string() }));
const trailSchema = z.array(
  z.object({
    ...{ seq: z.int(), at: z.iso.datetime(), type: z.string(), serverId: nullableText },
    ...{ actorId: nullableText, actorName: z.string(), payload: z.unknown(), payloadHash: z.string() },
    ...{ previousHash: z.string(), hash: z.string() },
  }),
);

function snapshotFaults(snapshot: Snapshot & { withheldParts: string[] }, decided: unknown): string[] {
  const { digest, digestVersion, parts, withheldParts } = snapshot;
  const fresh = buildSnapshot(snapshot).parts;
  const differing = Object.keys(parts).filter(
    (part) => part in fresh && !withheldParts.includes(part) && parts[part] !== fresh[part],
  );
  return [
    ...differing.map((part) => `Its part "${part}" is not what was audited.`),
    ...(digestOf({ digestVersion, parts }) === digest ? [] : ['Its parts do not add up to its digest.']),
    ...(decided === undefined || decided === digest ? [] : ['It is not the snapshot that the decision names.']),
  ];
}

function trailFaults(events: z.infer<typeof trailSchema>): string[] {
  return events.flatMap((event, index) => {
    const { seq, payload, payloadHash, previousHash, hash } = event;
    const before = events[index - 1];
    if (payload !== null && digestOf(payload) !== payloadHash)
      return `The details of event ${seq} do not fit its hash.`;
    if (chainHash(previousHash, { ...event, seq: BigInt(seq), at: new Date(event.at) }) !== hash) {
      return `Event ${seq} does not fit its hash.`;
    }
    const follows = !before || (before.seq === seq - 1 ? before.hash === previousHash : before.seq < seq);
    return follows ? [] : `Event ${seq} does not follow event ${before.seq}.`;
  });
}

export function recheck(
  files: Map<string, ReadFile>,
  decidedDigest: string | null | undefined,
): { rechecked: Rechecked; problems: Problem[] } {
  const rechecked = { snapshot: false, evidence: 0, events: 0 };
  const problems: Problem[] = [];
  const report = (path: string, message: string): void => void problems.push({ kind: 'inconsistent', path, message });
  function check(path: string, faultsOf: (document: unknown) => string[]): void {
    const bytes = files.get(path)?.bytes;
    try {
      for (const fault of bytes ? faultsOf(JSON.parse(bytes.toString())) : []) report(path, fault);
    } catch {
      report(path, 'It is not in the form that a pack has.');
    }
  }

  check(FILES.snapshot, (document) => {
    rechecked.snapshot = true;
    return snapshotFaults(document as never, decidedDigest);
  });
  check(FILES.evidence, (document) => {
    for (const { path, hash } of evidenceSchema.parse(document)) {
      if (path === null) continue;
      rechecked.evidence++;
      if (files.get(path)?.hash !== hash) report(path, 'It is not the evidence that was stored.');
    }
    return [];
  });
  check(FILES.trail, (document) => {
    const events = trailSchema.parse(document);
    rechecked.events = events.length;
    return trailFaults(events);
  });
  return { rechecked, problems };
}
