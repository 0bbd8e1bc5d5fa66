const FOLDED_FROM = 3;

/** The warnings that many servers of one import have word for word, each with those servers' names. */
export function sharedWarnings(servers: { name: string; warnings: string[] }[]): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const { name, warnings } of servers) {
    for (const warning of warnings) names.set(warning, [...(names.get(warning) ?? []), name]);
  }
  return new Map([...names].filter(([, { length }]) => length >= FOLDED_FROM));
}
