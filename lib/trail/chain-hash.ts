import { digestOf } from '@/lib/platform/hash';

interface Link {
  seq: bigint;
  at: Date;
  type: string;
  serverId: string | null;
  actorId: string | null;
  actorName: string;
  payloadHash: string;
}

/** A stored format: the chain can only be verified while this stays as it is. */
export function chainHash(previous: string, link: Link): string {
  const { seq, at, type, serverId, actorId, actorName, payloadHash } = link;
  return digestOf([previous, String(seq), at.toISOString(), type, serverId, actorId, actorName, payloadHash]);
}
