import { pipeline } from 'node:stream/promises';
import { extract } from 'tar-stream';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { blobPath, hashFor, isDigestOf } from './blob-store';
import { decompressed } from './decompress';
import { IMAGE_LIMITS } from './limits';
import { pullLayers, type PulledImage } from './pull';

export interface LayerEntry {
  /** From 0, the lowest. */
  layer: number;
  /** From the root, with no leading slash and no `..`. For a whiteout, what it removes or empties. */
  path: string;
  /** `special` is a device or a pipe. */
  type: 'file' | 'directory' | 'symlink' | 'link' | 'special' | 'whiteout' | 'opaque';
  size: number;
  executable: boolean;
  linkTo: string;
  body: AsyncIterable<Buffer>;
}

const WHITEOUT = '.wh.';
const OPAQUE = '.wh..wh..opq';
const TYPES: Partial<Record<string, LayerEntry['type']>> = {
  ...{ file: 'file', 'contiguous-file': 'file' },
  ...{ directory: 'directory', symlink: 'symlink', link: 'link' },
};

function placeOf(name: string, tarType: string): Pick<LayerEntry, 'path' | 'type'> {
  const parts = name.split('/').filter((part) => part !== '' && part !== '.');
  const last = parts.at(-1) ?? '';
  const type = last === OPAQUE ? 'opaque' : last.startsWith(WHITEOUT) ? 'whiteout' : (TYPES[tarType] ?? 'special');
  if (type === 'opaque') parts.pop();
  if (type === 'whiteout') parts.splice(-1, 1, last.slice(WHITEOUT.length));
  if (parts.some((part) => /^\.{0,2}$|\0/.test(part))) {
    throw new Error(`the path ${JSON.stringify(shorten(name, 200))} leads out of its folder`);
  }
  if (parts.length > IMAGE_LIMITS.pathDepth) throw new Error(`a path is over ${IMAGE_LIMITS.pathDepth} folders deep`);
  return { path: parts.join('/'), type };
}

function tooLarge(limit: string): CollectError {
  return new CollectError('too-large', `The image unpacks to over ${limit}. Use a smaller build of it.`);
}

/** Visits each layer's entries in turn, within the limits, and checks each layer against the configuration. */
export async function readLayers(
  image: PulledImage,
  order: 'lowest-first' | 'highest-first',
  options: CollectOptions,
  visit: (entry: LayerEntry) => Promise<void>,
): Promise<void> {
  const { unpackedBytes, entries: maxEntries } = IMAGE_LIMITS;
  let [bytes, entries] = [0, 0];

  async function* checked(layer: number, digest: string): AsyncGenerator<Buffer> {
    const expected = image.config.rootfs.diff_ids[layer] ?? '';
    const hash = hashFor(expected);
    for await (const chunk of decompressed(blobPath(options.cacheDir, digest))) {
      options.signal?.throwIfAborted();
      if ((bytes += chunk.length) > unpackedBytes) throw tooLarge(`${unpackedBytes / MEGABYTE} MB`);
      hash.update(chunk);
      yield chunk;
    }
    if (!isDigestOf(hash, expected)) throw new Error('it is not the layer that the image’s configuration names');
    // Some builders stop at the last file's last byte, without tar's padding.
    yield Buffer.alloc(-bytes & 511);
    bytes += -bytes & 511;
  }

  async function readLayer(layer: number, digest: string): Promise<void> {
    const tar = extract();
    const feeding = pipeline(checked(layer, digest), tar as unknown as NodeJS.WritableStream);
    feeding.catch(() => undefined);
    for await (const entry of tar) {
      const { name, type, size = 0, mode = 0, linkname } = entry.header;
      if (++entries > maxEntries) throw tooLarge(`${maxEntries.toLocaleString('en')} files`);
      if (size > unpackedBytes) throw tooLarge(`${unpackedBytes / MEGABYTE} MB`);
      const details = { layer, size, executable: (mode & 0o111) !== 0, linkTo: linkname ?? '' };
      await visit({ ...details, ...placeOf(name, type ?? ''), body: entry as AsyncIterable<Buffer> });
      entry.resume();
    }
    await feeding;
  }

  await pullLayers(image, options);
  const layers = [...image.layers.entries()];
  for (const [layer, { digest }] of order === 'lowest-first' ? layers : layers.reverse()) {
    await readLayer(layer, digest).catch((error: unknown) => {
      options.signal?.throwIfAborted();
      if (error instanceof CollectError) throw error;
      const cause = messageOf(error).replace(/, \w+ '.*$/s, '');
      throw new CollectError('install-failed', `Layer ${layer + 1} of the image cannot be unpacked: ${cause}.`);
    });
  }
}
