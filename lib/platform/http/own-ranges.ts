import { hostOf } from './address';
import { resolve } from './guarded-route';

/** The operator chose this host, so its addresses may be private. That does not extend to where it redirects. */
export async function rangesOf(url: URL): Promise<string[]> {
  const found = await resolve(hostOf(url)).catch(() => []);
  return found.map(({ address, family }) => `${address}/${family === 6 ? 128 : 32}`);
}
