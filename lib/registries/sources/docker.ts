import { parseYaml } from '@/lib/audit/import/document/yaml';
import { refuse, type Draft, type Pair } from '@/lib/audit/import/draft';
import { checkedImage } from '@/lib/audit/import/launch/container';
import { remoteSource, transportOf } from '@/lib/audit/import/launch/remote';
import { hasReference } from '@/lib/audit/import/secrets/stand-ins';
import { isFields, listAt, scalarText, textAt, valueAt } from '@/lib/audit/import/values';
import { tryJson } from '@/lib/audit/snapshot/json';
import type { Fetcher, Listed } from './source';

/** A catalogue lists every tool of every server, so it is far longer than a config. */
const MOST_YAML_TOKENS = 2_000_000;
const LAUNCH_KEYS = ['image', 'command', 'volumes', 'remote', 'sseEndpoint'];

const wordsAt = (server: unknown, key: string): string[] =>
  listAt(server, key).flatMap((word) => scalarText(word) ?? []);

function readRemote(server: unknown): Draft | null {
  const remote = valueAt(server, 'remote');
  const url = textAt(remote, 'url');
  const older = textAt(server, 'sseEndpoint');
  if (!url) return older ? { source: remoteSource(older, 'sse') } : null;
  const headers = valueAt(remote, 'headers');
  return {
    source: remoteSource(url, transportOf(textAt(remote, 'transport_type', 'transport'))),
    headers: Object.entries(isFields(headers) ? headers : {}).map(([name, value]) => [name, scalarText(value)]),
  };
}

function readImage(server: unknown): Draft {
  const image = textAt(server, 'image') ?? refuse('It has no "image" and no "remote", so it is no server to audit.');
  // A template stands for folders that each user chooses.
  const volumes = wordsAt(server, 'volumes').filter((volume) => !hasReference(volume));
  return {
    source: {
      type: 'oci',
      image: checkedImage(image),
      runFlags: volumes.flatMap((volume) => ['-v', volume]),
      args: wordsAt(server, 'command'),
    },
    env: [
      ...listAt(server, 'secrets').map((secret): Pair => [textAt(secret, 'env') ?? '', null]),
      ...listAt(server, 'env').map((one): Pair => [textAt(one, 'name') ?? '', scalarText(valueAt(one, 'value'))]),
    ].filter(([name]) => name),
  };
}

export async function* dockerCatalogue(address: URL, fetcher: Fetcher): AsyncIterable<Listed[]> {
  const text = await fetcher.text(address);
  const servers = valueAt(tryJson(text) ?? parseYaml(text, MOST_YAML_TOKENS).value, 'registry');
  if (servers !== null && !isFields(servers)) refuse('The file has no "registry" map. Check the address and the kind.');
  yield Object.entries(servers ?? {}).map(([name, server]) => ({
    name,
    content: LAUNCH_KEYS.map((key) => valueAt(server, key)),
    read: () => [
      {
        ...(readRemote(server) ?? readImage(server)),
        name,
        description: textAt(server, 'description'),
        publisher: textAt(valueAt(server, 'metadata'), 'owner'),
      },
    ],
  }));
}
