import { buffer } from 'node:stream/consumers';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { InspectContext } from '../inspect-context';
import { pullImage, type PulledImage } from './pull';
import { readLayers } from './read-layers';
import { parseReference } from './reference';

export interface LayerFile {
  /** From 1, the lowest. */
  layer: number;
  /** From the root, with no leading slash. */
  path: string;
  size: number;
  /** At most once, and before the visit ends. Look at `size` first. */
  read(): Promise<Buffer>;
}

/** By the artifact's digest, so a tag that has moved since does not matter. */
export function inspectedImage({ artifact, options }: InspectContext): Promise<PulledImage> {
  return pullImage(parseReference(`${artifact.name}@${artifact.hash}`), options);
}

/** Visits every regular file of every layer, deleted ones too, from the highest layer down. Nothing is written out. */
export function walkLayerFiles(
  image: PulledImage,
  options: CollectOptions,
  visit: (file: LayerFile) => Promise<void> | void,
): Promise<void> {
  return readLayers(image, 'highest-first', options, async ({ layer, path, type, size, body }) => {
    if (type === 'file') await visit({ layer: layer + 1, path, size, read: () => buffer(body) });
  });
}
