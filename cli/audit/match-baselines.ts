interface Identity {
  name: string;
  target: string;
}

const LIKENESSES: ((a: Identity, b: Identity) => boolean)[] = [
  (a, b) => a.name === b.name && a.target === b.target,
  (a, b) => a.name === b.name,
  (a, b) => a.target === b.target,
];

/** For each server, its entry in the baseline. No entry is used twice. */
export function matchBaselines<Entry extends Identity>(
  servers: readonly Identity[],
  entries: readonly Entry[],
): (Entry | undefined)[] {
  if (servers.length === 1 && entries.length === 1) return [...entries];
  const free = new Set(entries);
  const matches = servers.map((): Entry | undefined => undefined);
  for (const alike of LIKENESSES) {
    servers.forEach((server, index) => {
      const match = (matches[index] ??= [...free].find((entry) => alike(server, entry)));
      if (match) free.delete(match);
    });
  }
  return matches;
}
