import { SECRET_PLACEHOLDER } from '@/lib/audit/model/launch';
import type { InspectContext } from '../inspect-context';
import { REGISTRY_TIMEOUT_MS } from './registry';

/** Where a Git or image tag leads now, which a pinned audit would not otherwise learn. Null without an answer. */
export async function tagTarget({ subject, options }: InspectContext): Promise<string | null> {
  const { source } = subject.settings;
  const signals = [AbortSignal.timeout(REGISTRY_TIMEOUT_MS), ...(options.signal ? [options.signal] : [])];
  const brief = { ...options, signal: AbortSignal.any(signals) };
  try {
    if (source.type === 'git') {
      const url = source.url.replace(SECRET_PLACEHOLDER, (_, name: string) => subject.credentials.inline[name] ?? '');
      return await (await import('../git/fetch-repository')).resolveRef(url, source.ref, brief);
    }
    if (source.type === 'oci') {
      const [{ pullImage }, { parseReference }] = await Promise.all([
        import('../oci/pull'),
        import('../oci/reference'),
      ]);
      return (await pullImage(parseReference(source.image), brief)).digest;
    }
  } catch {
    options.signal?.throwIfAborted();
  }
  return null;
}
