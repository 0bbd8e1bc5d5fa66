import seeds from '@sigstore/tuf/seeds.json' with { type: 'json' };

// What Sigstore's library was released with: the public instance's TUF root, and the files that it then vouched for.

const [seed] = Object.values(seeds);
const decoded = (base64 = ''): string => Buffer.from(base64, 'base64').toString();

export function bundledTufRoot(): string {
  return decoded(seed?.['root.json']);
}

export function bundledTarget(ending: string): string {
  return decoded(Object.entries(seed?.targets ?? {}).find(([name]) => name.endsWith(ending))?.[1]);
}
