import { MEGABYTE } from '../limits';

export const IMAGE_LIMITS = {
  /** A manifest, an index or a configuration. */
  documentBytes: 4 * MEGABYTE,
  layers: 128,
  /** All layers together, as they are sent and as they unpack. */
  packedBytes: 2048 * MEGABYTE,
  unpackedBytes: 6144 * MEGABYTE,
  entries: 500_000,
  pathDepth: 100,
  documentMs: 20_000,
  layerMs: 15 * 60_000,
};
