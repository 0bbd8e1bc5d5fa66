export interface Tagged {
  name: string;
  version: string;
  directory: string | null;
}

/** A tag that names the package wins, since a bare version in a monorepo may be a neighbour's. */
export function releaseTag(tags: Iterable<string>, { name, version, directory }: Tagged): string | null {
  const spelled = (text: string): string => text.toLowerCase().replaceAll('_', '-');
  const bySpelling = new Map([...tags].map((tag) => [spelled(tag), tag]));
  const unscoped = name.replace(/.*\//s, '');
  const names = [name, name.replace(/^@/, ''), name.replace(/^@(.*)\//, '$1-'), unscoped];
  if (directory) names.push(directory, directory.replace(/.*\//s, ''));
  const prefixes = [
    ...names.flatMap((known) => ['@', '-', '/', '==', '--'].map((separator) => known + separator)),
    ...['', 'release-', 'release/', 'releases/', 'version-'],
  ];
  // Python writes 1.2.0-rc.1 as 1.2.0rc1, and both ecosystems drop the zeros of 2026.08.01.
  const versions = new Set([
    version,
    version.replace(/(\d)(a|b|rc)(\d+)$/, (_all, digit, stage, count) => {
      return `${digit}-${{ a: 'alpha', b: 'beta' }[stage as string] ?? stage}.${count}`;
    }),
    /^20\d\d\./.test(version) ? version.replace(/\.(\d)(?!\d)/g, '.0$1') : version,
  ]);
  const candidates = prefixes.flatMap((prefix) =>
    [...versions].flatMap((written) => ['v', '', 'v.'].map((mark) => spelled(prefix + mark + written))),
  );
  return candidates.map((candidate) => bySpelling.get(candidate)).find(Boolean) ?? null;
}
