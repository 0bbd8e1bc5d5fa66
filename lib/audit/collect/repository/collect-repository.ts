import path from 'node:path';
import { z } from 'zod';
import type { Release } from '@/lib/audit/model/release';
import { repositorySchema } from '@/lib/audit/model/repository';
import { isObserved } from '@/lib/audit/model/unobserved';
import { DAY } from '@/lib/platform/clock';
import { SOURCE_TITLES, TURNED_OFF } from '@/lib/platform/outside-sources';
import type { Collector, InspectOptions } from '../inspect-context';
import { jsonCache } from '../json-cache';
import { askGithub, everyGithubSignal, type GithubAnswer } from './github-signals';
import { jsonService, type JsonService, type ServiceAddress } from './json-service';
import { packageSignals, registryHistory } from './package-signals';
import { askScorecard } from './scorecard-signal';
import { unchecked, type Signals } from './signals';

const VERSION = 1;
const SOURCES = ['git', 'github', 'scorecard'] as const;
const GITHUB_HEADERS = { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' };
const answerSchema = z.object({ fullName: z.string(), signals: repositorySchema.shape.signals });

/** Whole answers are kept for a day, by repository, so the packages of a monorepo share them. */
async function askOnce(
  address: ServiceAddress,
  named: string,
  options: InspectOptions,
  ask: (service: JsonService) => Promise<GithubAnswer>,
): Promise<GithubAnswer> {
  const cache = jsonCache(path.join(options.cacheDir, 'inspected', 'repository'), answerSchema);
  const key = [VERSION, address, named.toLowerCase()];
  const kept = await cache.read(key, DAY);
  if (kept) return kept;
  const service = jsonService(address, options);
  const answer = await ask(service).finally(service.close);
  options.signal?.throwIfAborted();
  if (!Object.values(answer.signals).some((signal) => signal.unchecked)) await cache.write(key, answer);
  return answer;
}

async function forgeSignals(repository: URL, options: InspectOptions): Promise<Signals> {
  const { off, urls, githubToken } = options.sources;
  const host = repository.host.replace(/^www\./, '');
  // GitHub Enterprise Server has its API under this path, and knows only its own repositories.
  const servedHost = /\/api\/v3\/?$/.test(urls.github) ? new URL(urls.github).host : 'github.com';
  const named = /^\/([\w-]+\/(?!\.+(?:\/|$))[\w.-]+)(?:\/|$)/.exec(repository.pathname)?.[1];
  const elsewhere = unchecked(`Gatehouse cannot ask about a repository at ${repository.host}.`);

  let answer = { fullName: named, signals: off.includes('github') ? {} : everyGithubSignal(elsewhere) };
  if (named && host === servedHost && !off.includes('github')) {
    const token = { setting: 'GATEHOUSE_GITHUB_TOKEN', value: githubToken };
    const address = { title: 'GitHub', url: urls.github, headers: GITHUB_HEADERS, token };
    answer = await askOnce(address, named, options, (github) => askGithub(github, named));
  }
  const { fullName, signals } = answer;
  if (off.includes('scorecard')) return signals;
  if (!fullName || host !== 'github.com') return { ...signals, scorecard: elsewhere };
  const scored = await askOnce({ title: 'Scorecard', url: urls.scorecard }, fullName, options, async (service) => ({
    fullName,
    signals: { scorecard: await askScorecard(service, fullName).catch(unchecked) },
  }));
  return { ...signals, ...scored.signals };
}

export const collectRepository: Collector<'repository'> = async (context) => {
  const { options, artifact } = context;
  if (artifact.type === 'files') return { notApplicable: 'Local files are not tied to a repository.' };
  const turnedOff = SOURCES.filter((name) => options.sources.off.includes(name)).map((name) => SOURCE_TITLES[name]);
  if (turnedOff.length === SOURCES.length) return { notApplicable: `${TURNED_OFF}: ${turnedOff.join('; ')}.` };
  const release = await context.part('release');
  if (!isObserved<Release>(release)) return release;
  if (!release.repository) return { skipped: 'It names no repository, so its upkeep is unknown.' };

  const { url } = release.repository;
  const [forge, match] = await Promise.all([forgeSignals(new URL(url), options), context.part('sourceMatch')]);
  const releases = registryHistory(release);
  return { url, signals: { ...forge, ...packageSignals(release, match), ...(releases && { releases }) }, turnedOff };
};
