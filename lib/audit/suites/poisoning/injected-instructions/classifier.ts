import type { Features } from './features';

/** A logistic regression over hashed features. */
export interface Weights {
  bias: number;
  /** Of the stored bytes. */
  scale: number;
  /** Base64 of the known features' hashes (int32, little-endian), and of their weights (int8). */
  hashes: string;
  weights: string;
}

export interface Classifier {
  /** What a sentence adds to the log-odds of being poisoned. */
  weigh(features: Features): number;
  bias: number;
}

/** A long sentence counts for somewhat more than a short one, but not in proportion. */
export function shareOf(count: number): number {
  return 1 / Math.sqrt(count + 8);
}

/** What each of two neighbouring sentences counts for when they are judged together. */
export const PAIR_SHARE = 0.7;

export function classifierFrom({ bias, scale, ...stored }: Weights): Classifier {
  const hashes = Buffer.from(stored.hashes, 'base64');
  const weights = Buffer.from(stored.weights, 'base64');
  // Open addressing, in a table small enough for the processor's cache: a slot holds the weight, which is never zero,
  // in place of its hash's low byte.
  const mask = 2 ** Math.ceil(Math.log2(weights.length * 2 + 2)) - 1;
  const table = new Int32Array(mask + 1);
  for (let at = 0; at < weights.length; at++) {
    const hash = hashes.readInt32LE(at * 4);
    let slot = (hash ^ (hash >>> 16)) & mask;
    while (table[slot] !== 0) slot = (slot + 1) & mask;
    table[slot] = (hash & ~0xff) | weights.readUInt8(at);
  }

  function weightOf(hash: number): number {
    for (let slot = (hash ^ (hash >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      const held = table[slot] as number;
      if (held === 0 || (held ^ hash) >> 8 === 0) return (held << 24) >> 24;
    }
  }

  function sum(features: number[]): number {
    let total = 0;
    for (const hash of features) total += weightOf(hash);
    return total * scale * shareOf(features.length);
  }
  return { bias, weigh: ({ wording, meaning }) => sum(wording) + sum(meaning) };
}
