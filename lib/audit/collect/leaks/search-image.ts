import type { LeakSearch } from '@/lib/audit/model/leaks';
import type { InspectContext } from '../inspect-context';
import { inspectedImage, walkLayerFiles } from '../oci/layers';
import { keyOf, Search } from './search';

/** What distributions and package managers install. They ship sample keys, and nobody's own. */
const INSTALLED =
  /^(?:usr\/(?:local\/)?(?:share|include|lib\w*|go)|(?:usr\/)?s?bin|lib\w*|var\/(?:lib\/(?:dpkg|apt|rpm)|cache)|etc\/(?:ssl\/certs?|ssl1\.1|ca-certificates|pki\/ca-trust))[/.]|^usr\/local\/bin\/(?:node|python[\d.]*|uvx?|deno|bun)$|(?:^|\/)(?:node_modules|(?:site|dist)-packages|_cacache|\.cache|yarn-v[\d.]+)\//;
/** Settings that hold logins, wherever they lie. */
const LOGIN_FILE = /(?:^|\/)(?:\.env|\.?npmrc|\.pypirc|pip\.conf|\.netrc|\.git-credentials|id_(?:rsa|ecdsa|ed25519))$/;

/** The settings, the build steps and every layer, deleted files too. `known` are the secrets of its own files. */
export async function searchImage(context: InspectContext, known: Set<string>): Promise<LeakSearch> {
  const search = new Search(context.options.signal);
  const image = await inspectedImage(context);
  const { config, history } = image.config;
  const texts = {
    environment: config.Env ?? [],
    labels: Object.entries(config.Labels ?? {}).map((pair) => pair.join('=')),
    command: [[...(config.Entrypoint ?? []), ...(config.Cmd ?? [])].join(' ')],
    'build steps': history.map((step) => (step.created_by ?? '').replaceAll('\n', ' ')),
  };
  for (const [file, lines] of Object.entries(texts))
    await search.text({ origin: 'image-config', file }, lines.join('\n'));
  await walkLayerFiles(image, context.options, async ({ layer, path, size, read }) => {
    if (INSTALLED.test(path) && !LOGIN_FILE.test(path)) return;
    await search.file({ origin: 'layer', revision: String(layer), file: path }, size, read);
  });
  // Debian makes a throwaway key of this name when its certificate package is installed.
  search.keepFirst((one) => !one.place.file.includes('snakeoil') && !(one.origin === 'layer' && known.has(keyOf(one))));
  return search.result();
}
