/** As npx does: the only program, under whatever names, or the one named like the package. */
export function defaultBin(packageName: string, bins: Record<string, string>): string | null {
  if (new Set(Object.values(bins)).size === 1) return Object.keys(bins)[0] ?? null;
  const unscoped = packageName.replace(/^@[^/]+\//, '');
  return Object.hasOwn(bins, unscoped) ? unscoped : null;
}
