import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { InspectContext } from '../inspect-context';
import { ancestorsOf } from '../paths';
import { baseLayerCount, stepsOf } from './base-layers';
import { pullImage, type PulledImage } from './pull';
import { readLayers } from './read-layers';
import { parseReference } from './reference';

export interface LayerFile {
  /** From 1, the lowest. */
  layer: number;
  /** The build step that made the layer. It may hold a secret. */
  createdBy: string;
  /** By the image's own history, which its publisher wrote. */
  inBase: boolean;
  /** From the root, with no leading slash. */
  path: string;
  size: number;
  /** A later layer deletes or replaces it, so that only those who unpack the layers see it. */
  deleted: boolean;
  /** At most once, and before the visit ends. Look at `size` first. */
  read(): Promise<Buffer>;
}

/** The image under inspection, with its configuration (`config.config.Env`, `.Labels`) and `config.history`. */
export function inspectedImage({
  artifact,
  options,
}: Pick<InspectContext, 'artifact' | 'options'>): Promise<PulledImage> {
  return pullImage(parseReference(`${artifact.name}@${artifact.hash}`), options);
}

/** Visits every regular file of every layer, from the highest layer down. Nothing is written out. */
export function walkLayerFiles(
  image: PulledImage,
  options: CollectOptions,
  visit: (file: LayerFile) => Promise<void> | void,
): Promise<void> {
  const [steps, baseLayers] = [stepsOf(image.config), baseLayerCount(image.config)];
  /** The highest layer that hides what lower ones have at or beneath a path. */
  const hiddenBy = new Map<string, number>();
  return readLayers(image, 'highest-first', options, async ({ layer, path: file, type, size, body }) => {
    const absolute = path.posix.join('/', file);
    if (type === 'file') {
      const deleted = [absolute, ...ancestorsOf(absolute)].some((place) => (hiddenBy.get(place) ?? -1) > layer);
      const origin = { layer: layer + 1, createdBy: steps[layer] ?? '', inBase: layer < baseLayers };
      await visit({ ...origin, path: file, size, deleted, read: () => buffer(body) });
    }
    if (type !== 'directory' && !hiddenBy.has(absolute)) hiddenBy.set(absolute, layer);
  });
}
