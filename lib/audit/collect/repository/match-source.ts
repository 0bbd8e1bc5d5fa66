import type { ClaimedRepository, Release } from '@/lib/audit/model/release';
import type { SourceMatch } from '@/lib/audit/model/source-match';
import { isObserved } from '@/lib/audit/model/unobserved';
import { DAY } from '@/lib/platform/clock';
import { CollectError } from '../collect-error';
import { fetchRepository, listRefs, NotInRepository, type Checkout } from '../git/fetch-repository';
import type { GitOptions } from '../git/relay';
import { turnedOff, type Collector, type InspectContext, type Inspected } from '../inspect-context';
import { outageOf } from '../outages';
import { rangesForClaims } from './claimed-ranges';
import { compareContents } from './compare/compare-contents';
import { releaseTag } from './release-tag';

const VERSION = 1;
const ANSWER_WITHIN_MS = 10_000;

interface Found {
  checkout: Checkout;
  tag: string | null;
}

async function findSource(release: Release, claimed: ClaimedRepository, options: GitOptions): Promise<Found | null> {
  const { url, commit, directory, attested } = claimed;
  if (commit) {
    try {
      return { checkout: await fetchRepository({ url, ref: commit }, options), tag: null };
    } catch (error) {
      // A release commit is often never pushed, or squashed away. An attested one has no stand-in.
      if (!(error instanceof NotInRepository)) throw error;
      if (attested) return null;
    }
  }
  if (!release.version) return null;
  const { tags } = await listRefs(url, options);
  const tag = releaseTag(tags.keys(), { name: release.name, version: release.version, directory });
  return tag === null ? null : { checkout: await fetchRepository({ url, ref: tags.get(tag) ?? tag }, options), tag };
}

/** Tries with no internal address first, since most repositories need none and the registry is costly to ask for. */
async function findGuarded(
  context: InspectContext,
  release: Release,
  claimed: ClaimedRepository,
): Promise<Found | null> {
  const timeoutMs = Math.min(context.options.timeoutMs, ANSWER_WITHIN_MS);
  const within = (allowedRanges: string[]): Promise<Found | null> =>
    findSource(release, claimed, { ...context.options, timeoutMs, allowedRanges });
  const ifRefused = (next: () => Promise<Found | null>) => (error: unknown) =>
    error instanceof CollectError && error.code === 'address-refused' ? next() : Promise.reject(error);
  const refusal = `The package says that its source is at ${claimed.url}, an internal address. That is followed only when its registry is there too.`;
  return within([])
    .catch(ifRefused(async () => within(await rangesForClaims(context))))
    .catch(ifRefused(() => Promise.reject(new CollectError('address-refused', refusal))));
}

async function compare(
  context: InspectContext,
  release: Release,
  claimed: ClaimedRepository,
): Promise<Inspected<'sourceMatch'>> {
  const { cacheDir, signal } = context.options;
  const outage = outageOf(['git', new URL(claimed.url).origin], cacheDir);
  const skipped = await outage.reason();
  if (skipped) return { skipped };
  const found = await findGuarded(context, release, claimed).catch(async (error: unknown) => {
    if (error instanceof CollectError && ['unreachable', 'timeout'].includes(error.code)) {
      await outage.begin(error.message);
    }
    throw error;
  });
  if (!found) return { repository: claimed.url, compared: null } satisfies SourceMatch;
  const claim = { name: release.type === 'oci' ? null : release.name, directory: claimed.directory };
  const comparison = await compareContents(await context.contents(), await found.checkout.contents(), claim, signal);
  return { repository: claimed.url, compared: { commit: found.checkout.commit, tag: found.tag, ...comparison } };
}

export const matchSource: Collector<'sourceMatch'> = async (context) => {
  if (!['npm', 'pypi', 'oci'].includes(context.subject.settings.source.type)) {
    return { notApplicable: 'It is run from its source, so there is no package to compare.' };
  }
  const off = turnedOff('git', context.options);
  if (off) return off;
  const release = await context.part('release');
  if (!isObserved<Release>(release)) return release;
  const { repository: claimed, type } = release;
  if (!claimed) return { skipped: 'It names no repository, so its source is unknown.' };
  if (type === 'oci' && !claimed.commit) return { skipped: 'The image’s labels name no revision of its source.' };
  // A tag may be pushed late, or moved.
  const key = [VERSION, context.artifact.hash, release.name, release.version, claimed];
  return context.cached('sourceMatch', key, DAY, () => compare(context, release, claimed));
};
