/** The public services that an audit may ask about a package. None is sent more than names, versions and addresses. */
export const OUTSIDE_SOURCES = ['osv', 'sigstore', 'git', 'github', 'scorecard'] as const;
export type OutsideSource = (typeof OUTSIDE_SOURCES)[number];

export const SOURCE_TITLES: Record<OutsideSource, string> = {
  osv: 'OSV advisories',
  sigstore: 'Sigstore’s trust root',
  git: 'A package’s tagged source',
  github: 'GitHub’s repository data',
  scorecard: 'OpenSSF Scorecard',
};

/** How the reason begins for a check that was not made because its source is off. */
export const TURNED_OFF = 'Turned off';

export interface SourceSettings {
  off: OutsideSource[];
  /** Where each is reached. A repository's own address comes from its package. */
  urls: Record<Exclude<OutsideSource, 'git'>, string>;
  githubToken: string | null;
}
