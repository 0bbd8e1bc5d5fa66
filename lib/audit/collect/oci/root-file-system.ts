import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { buildOnce } from '../cache';
import type { ContentFile, Contents } from '../contents/contents';
import { MEGABYTE } from '../limits';
import { findInImage } from '../sandbox/resolve-links';
import { shared } from './blob-store';
import type { PulledImage } from './pull';
import { unpackImage } from './unpack';

/** All that a container of the image would see. Paths have no leading slash. */
export interface RootFileSystem extends Contents {
  /** Its links may point anywhere on this machine, so read through `read` and `text`. */
  folder: string;
  /** A small file, with links followed as inside the image. Null if there is none. */
  text(path: string): Promise<string | null>;
}

/** Unpacks the image, once for each set of layers. */
export async function rootFileSystem(image: PulledImage, options: CollectOptions): Promise<RootFileSystem> {
  const key = JSON.stringify(['image', image.layers.map(({ digest }) => digest), image.config.rootfs.diff_ids]);
  const unpacked = await shared(options.cacheDir + key, () =>
    buildOnce(key, options, async (draft) => {
      await mkdir(path.join(draft, 'root'));
      const files = await unpackImage(image, path.join(draft, 'root'), options);
      await writeFile(path.join(draft, 'files.json'), JSON.stringify(files));
    }),
  );
  const folder = path.join(unpacked, 'root');
  return {
    folder,
    files: JSON.parse(await readFile(path.join(unpacked, 'files.json'), 'utf8')) as ContentFile[],
    omitted: [],
    async read(file) {
      const found = findInImage(folder, file);
      if (!found?.stats.isFile()) throw new Error(`The image has no file ${file}.`);
      return readFile(folder + found.real);
    },
    async text(file) {
      const found = findInImage(folder, file);
      return found?.stats.isFile() && found.stats.size <= MEGABYTE ? readFile(folder + found.real, 'utf8') : null;
    },
  };
}
