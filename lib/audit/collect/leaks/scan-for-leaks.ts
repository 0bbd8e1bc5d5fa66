import { createHash } from 'node:crypto';
import type { Leaks } from '@/lib/audit/model/leaks';
import { DAY } from '@/lib/platform/clock';
import type { Contents } from '../contents/contents';
import { tipsOf } from '../git/local-repository';
import { ignoredAmong, shallowEnds } from '../git/read-history';
import type { Collector, InspectContext } from '../inspect-context';
import { isProgramFile } from './file-kinds';
import { keyOf, MAX_FILE_BYTES, Search } from './search';
import { searchHistory } from './search-history';

/** Raised whenever the same files could give another result. */
const VERSION = 2;
/** Not for ever, since a gap may have been this machine's fault. */
const KEPT_MS = 7 * DAY;

export const scanForLeaks: Collector<'leaks'> = async (context) => {
  const { artifact } = context;
  const key = [VERSION, artifact.type, artifact.name, artifact.hash];
  if (artifact.type !== 'files') return context.cached('leaks', key, KEPT_MS, () => searchAll(context));
  // A folder's hash leaves out just the files in which secrets gather.
  const contents = await context.contents();
  const { git } = contents;
  const versions = await versionsOf(contents);
  const state = git ? [git.prefix ?? '', tipsOf(git), shallowEnds(git)] : [];
  return context.cached('leaks', [key, [...versions], state], KEPT_MS, () => searchAll(context, versions));
};

async function searchAll(context: InspectContext, versions?: Set<string>): Promise<Leaks> {
  const { artifact, options } = context;
  const search = new Search(options.signal);
  const contents = await context.contents().catch((error: unknown): Contents => {
    // An image's layers can be searched even when its application cannot be told from the rest.
    if (artifact.type !== 'oci') throw error;
    return { files: [], omitted: [], read: () => Promise.reject(error) };
  });
  for (const { path, size } of contents.files) {
    await search.file({ origin: 'file', file: path }, size, () => contents.read(path));
  }
  for (const { path, reason } of contents.omitted) {
    if (/cannot be read|unsafe|both a file/.test(reason)) search.gap(`${path}: ${reason}`);
  }

  const outer = (file: string): string => file.split('!/')[0] ?? file;
  const holders = [...new Set(search.sightings.map(({ place }) => outer(place.file)))];
  const ignored = await ignoredAmong(
    holders.filter((file) => !isProgramFile(file)),
    contents,
    options,
  );
  for (const sighting of search.sightings) if (ignored.has(outer(sighting.place.file))) sighting.setting = 'local';
  const identities = new Set(search.sightings.map(keyOf));

  const leaks: Leaks = { files: search.result() };
  if (contents.git) {
    const published = [...(versions ?? (await versionsOf(contents)))].filter(
      (version) => !ignored.has(version.slice(41)),
    );
    const present = { versions: new Set(published), identities };
    leaks.history = await searchHistory(contents.git, artifact.type === 'files', present, options);
  }
  if (artifact.type === 'oci') leaks.image = await (await import('./search-image')).searchImage(context, identities);
  return leaks;
}

/** Each file by its path and the id that Git would give it. */
async function versionsOf({ files, read }: Contents): Promise<Set<string>> {
  const versions = new Set<string>();
  for (const { path, size } of files) {
    const bytes = size > MAX_FILE_BYTES ? null : await read(path).catch(() => null);
    const id = bytes && createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    versions.add(`${id ?? 'unread'} ${path}`);
  }
  return versions;
}
