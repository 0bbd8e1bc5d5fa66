import { z } from 'zod';
import type { Signal, SignalName } from '@/lib/audit/model/repository';
import { DAY, now } from '@/lib/platform/clock';
import type { JsonService } from './json-service';
import { no, unchecked, untold, yes, type Signals } from './signals';

const repositorySchema = z.object({
  full_name: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  archived: z.boolean(),
  default_branch: z.string(),
  has_issues: z.boolean().default(true),
});
const issueSchema = z.object({
  state: z.string(),
  comments: z.number(),
  created_at: z.string(),
  pull_request: z.unknown().optional(),
});
const advisorySchema = z.object({
  ghsa_id: z.string().max(40),
  published_at: z.string().nullish(),
  withdrawn_at: z.string().nullish(),
  vulnerabilities: z.array(z.object({ patched_versions: z.string().nullish() })).nullish(),
});
const releaseSchema = z.object({ draft: z.boolean(), published_at: z.string().nullable() });

type GithubRepository = z.infer<typeof repositorySchema>;
type Ask = (github: JsonService, route: string, repository: GithubRepository) => Promise<Signal>;

const ageInDays = (time: string): number => (now().getTime() - Date.parse(time)) / DAY;
const ownerOf = (fullName: string): string => fullName.replace(/\/.*/s, '').toLowerCase();

/** GitHub shows a policy from any of three folders, or from the owner's `.github` repository. */
const securityPolicy: Ask = async (github, route, { full_name }) => {
  const reporting = github.get(`${route}/private-vulnerability-reporting`, z.object({ enabled: z.boolean() }));
  if ((await reporting.catch(() => null))?.enabled) return yes('It takes private vulnerability reports.');
  for (const home of [full_name, `${ownerOf(full_name)}/.github`]) {
    const namesIn = async (folder: string): Promise<string[]> => {
      const entries = await github.get(`/repos/${home}/contents${folder}`, z.array(z.object({ name: z.string() })));
      return entries?.map(({ name }) => name) ?? [];
    };
    const isPolicy = (name: string): boolean => /^security(\.(md|markdown|rst|txt|adoc))$/i.test(name);
    const root = await namesIn('');
    let found = root.some(isPolicy);
    for (const folder of ['.github', 'docs'])
      found ||= root.includes(folder) && (await namesIn(`/${folder}`)).some(isPolicy);
    if (found) return yes(`${home} has a security policy.`);
  }
  return no('It has no security policy, and takes no private vulnerability reports.');
};

const releases: Ask = async (github, route) => {
  const listed = await github.list(`${route}/releases?per_page=10`, releaseSchema, 1);
  const times = listed?.items.flatMap(({ draft, published_at }) => (draft ? [] : (published_at ?? []))) ?? [];
  const last = times.sort().at(-1);
  if (!last) return untold('It has no releases on GitHub.');
  return (ageInDays(last) > 365 ? no : yes)(`Its last release was on ${last.slice(0, 10)}.`);
};

const issues: Ask = async (github, route, { has_issues }) => {
  if (!has_issues) return untold('Its issues are turned off.');
  const listed = await github.list(`${route}/issues?state=all&per_page=100`, issueSchema, 2);
  const due = (listed?.items ?? []).filter(
    ({ pull_request, created_at }) => !pull_request && ageInDays(created_at) > 14 && ageInDays(created_at) < 365,
  );
  if (due.length < 3) return untold('It has too few issues between two weeks and a year old to tell.');
  const answered = due.filter(({ state, comments }) => state === 'closed' || comments > 0);
  return answered.length >= due.length / 2
    ? yes('At least half of its recent issues were answered or closed.')
    : no('Most of its recent issues have had no answer.');
};

const securityFixes: Ask = async (github, route) => {
  const listed = await github.list(`${route}/security-advisories?state=published&per_page=100`, advisorySchema, 5);
  const published = listed?.items.filter(({ withdrawn_at }) => !withdrawn_at) ?? [];
  const unfixed = published.filter(({ vulnerabilities }) => !vulnerabilities?.some((one) => one.patched_versions));
  const overdue = unfixed.filter(({ published_at }) => published_at && ageInDays(published_at) > 30);
  const ids = overdue.map(({ ghsa_id }) => ghsa_id).sort();
  if (ids.length > 0) return no(`No fixed version is named, after 30 days, for ${ids.slice(0, 5).join(', ')}.`);
  if (listed?.more) return unchecked('Not all of its advisories could be read.');
  if (published.length === 0) return untold('It has published no advisory.');
  return unfixed.length > 0 ? untold('A recent advisory has no fix yet.') : yes('Each advisory names a fixed version.');
};

/** A branch's protection settings need an admin's token. Whether it has any, and its rulesets, need none. */
const protectedBranch: Ask = async (github, route, { default_branch: name }) => {
  const branch = await github.get(
    `${route}/branches/${encodeURIComponent(name)}`,
    z.object({ protected: z.boolean() }),
  );
  if (!branch) return untold('It has no default branch.');
  if (branch.protected) return yes(`${name} is protected.`);
  const rules = await github.get(`${route}/rules/branches/${encodeURIComponent(name)}`, z.array(z.unknown()));
  return rules?.length ? yes(`A ruleset covers ${name}.`) : no(`${name} has no protection and no ruleset.`);
};

const ASKS = { securityPolicy, releases, issues, securityFixes, protectedBranch };
const GITHUB_SIGNALS = ['exists', 'sameOwner', 'notArchived', ...Object.keys(ASKS)] as SignalName[];

export function everyGithubSignal(signal: Signal): Signals {
  return Object.fromEntries(GITHUB_SIGNALS.map((name) => [name, signal]));
}

export interface GithubAnswer {
  /** `owner/name` today, after any rename or transfer. */
  fullName: string;
  signals: Signals;
}

export async function askGithub(github: JsonService, named: string): Promise<GithubAnswer> {
  let repository: GithubRepository | null;
  try {
    repository = await github.get(`/repos/${named}`, repositorySchema);
  } catch (error) {
    return { fullName: named, signals: everyGithubSignal(unchecked(error)) };
  }
  if (!repository) {
    const exists = no(`${named} does not exist on GitHub, or is private.`);
    return { fullName: named, signals: { ...everyGithubSignal(untold('The repository cannot be seen.')), exists } };
  }
  const { full_name: fullName, archived } = repository;
  const signals: Signals = {
    exists: yes(`It is ${fullName}.`),
    sameOwner:
      ownerOf(fullName) === ownerOf(named)
        ? yes(`It belongs to ${ownerOf(fullName)}.`)
        : no(`${named} has moved to ${fullName}, under another owner.`),
    notArchived: archived ? no(`${fullName} is archived.`) : yes('It is not archived.'),
  };
  // One at a time, as GitHub asks of its clients.
  for (const [name, ask] of Object.entries(ASKS)) {
    signals[name as SignalName] = await ask(github, `/repos/${fullName}`, repository).catch(unchecked);
  }
  return { fullName, signals };
}
