import { parseFile } from '@/lib/audit/import/parse-file';
import { previewOf } from '@/lib/audit/import/preview';
import type { ImportResult } from '@/lib/audit/import/result';

/** Made-up values, put together here so that secret scanners do not stop at the tests. */
export const GITHUB_TOKEN = ['ghp', 'Zq7Lm2Xc9Vb4Nk8Rt1Yw6Pd3Hs5Jf0GaUe2B'].join('_');
export const RANDOM_TOKEN = ['q7Zm2Xc9Vb4Nk8Rt', '1Yw6Pd3Hs5Jf0Ga'].join('');

export const readText = (text: string, filename = 'config.json') => parseFile(Buffer.from(text), filename);
export const readJson = (value: unknown, filename?: string) => readText(JSON.stringify(value), filename);
export const readEntry = (entry: unknown) => readJson({ mcpServers: { sample: entry } }).servers[0]!;

export function targetsOf(result: ImportResult): Record<string, string> {
  return Object.fromEntries(previewOf(result).servers.map(({ name, target }) => [name, target]));
}

/** Everything in a result that may be shown or stored in the clear. */
export function shownIn(result: ImportResult): string {
  return JSON.stringify([result.servers.map(({ credentials, ...rest }) => rest), result.problems]);
}
