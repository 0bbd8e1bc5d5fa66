import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { LeakSearch } from '@/lib/audit/model/leaks';
import { CollectError } from '../collect-error';
import type { Contents } from '../contents/contents';
import { HISTORY_COMMITS } from '../git/fetch-repository';
import { tipsOf } from '../git/local-repository';
import { pastFiles, shallowEnds, withObjects } from '../git/read-history';
import { readBlobs } from '../git/run-git';
import { MEGABYTE } from '../limits';
import { keyOf, Search } from './search';

const MAX_HISTORY_BYTES = 256 * MEGABYTE;

export interface Present {
  /** The blob id and path of each file that was searched already. */
  versions: Set<string>;
  /** The secrets that are reported for those. */
  identities: Set<string>;
}

/** Secrets that were committed and are gone from the files, each with the first commit that had it. */
export async function searchHistory(
  git: NonNullable<Contents['git']>,
  isClone: boolean,
  present: Present,
  options: CollectOptions,
): Promise<LeakSearch> {
  const search = new Search(options.signal);
  const tips = tipsOf(git);
  const isCut = shallowEnds(git).length > 0;
  if (isCut && !isClone) search.gap('The history is too long to fetch whole.');
  await withObjects(git, options, async (call) => {
    if (tips.length === 0) return;
    const { files, commits } = await pastFiles(git, tips, HISTORY_COMMITS, call);
    if (commits >= HISTORY_COMMITS) search.gap(`Only the newest ${HISTORY_COMMITS} commits were searched.`);
    const past = files.filter(
      ({ id, path }) => !present.versions.has(`${id} ${path}`) && !/(^|\/)node_modules\//.test(path),
    );
    let bytes = 0;
    const within = past.filter(({ size }) => size >= 0 && (bytes += size) <= MAX_HISTORY_BYTES);
    if (within.length < past.length) {
      search.gap(
        `${past.length - within.length} earlier versions are not in the clone, or lie past ${MAX_HISTORY_BYTES / MEGABYTE} MB.`,
      );
    }
    for await (const [{ path, commit, size }, content] of readBlobs(within.reverse(), call)) {
      await search.file({ origin: 'history', revision: commit, file: path }, size, async () => content);
    }
  }).catch((error: unknown) => {
    if (!(error instanceof CollectError)) throw error;
    search.gap(error.message);
  });
  search.keepFirst((sighting) => !present.identities.has(keyOf(sighting)));
  return { ...search.result(), ...(isCut && isClone && { shallow: true }) };
}
