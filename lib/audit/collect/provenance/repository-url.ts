const FORGES: Record<string, string> = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };
const MAX_CHARS = 500;

/** A repository's web address, from any of the ways that manifests write it. A link into a folder gives that too. */
export function repositoryUrl(written: string | undefined): { url: string; directory: string | null } | null {
  if (!written || written.length > MAX_CHARS) return null;
  const address = written
    .trim()
    .replace(
      /^(?:(github|gitlab|bitbucket):)?([\w-]+\/[\w.-]+(?:#.*)?)$/,
      (_, forge = 'github', rest) => `https://${FORGES[forge]}/${rest}`,
    )
    .replace(/^git\+/, '')
    .replace(/^(?:ssh:\/\/)?[\w.-]+@([\w.-]+)(?::\d+\/|[:/])/, 'https://$1/')
    .replace(/^(?:git|ssh):\/\//, 'https://')
    .replace(/^(?=[\w-]+\.[\w.-]+\/)/, 'https://');
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !['https:', 'http:'].includes(url.protocol)) return null;
  const [, root = '', kind, folder] =
    /^(\/[^/]+\/.+?)(?:\/-)?\/(tree|blob)\/[^/]+(?:\/(.*))?$/.exec(url.pathname) ?? [];
  const host = url.host.replace(/^www\./, '');
  const isTwoDeep = host === FORGES.github || host === FORGES.bitbucket;
  const segments = (root || url.pathname.replace(/\/-\/.*/, '')).split('/').filter(Boolean);
  const project = segments
    .slice(0, isTwoDeep ? 2 : undefined)
    .join('/')
    .replace(/\.git$/, '');
  if (project === '' || (isTwoDeep && segments.length < 2)) return null;
  const origin = Object.values(FORGES).includes(host) ? `https://${host}` : url.origin;
  return { url: `${origin}/${project}`, directory: kind === 'tree' ? folderOf(folder) : null };
}

/** Whether a link that is not labelled as source can be taken for a repository. */
export function isOnForge(written: string): boolean {
  const url = repositoryUrl(written)?.url;
  return url !== undefined && Object.values(FORGES).includes(new URL(url).host) && !url.includes('/sponsors/');
}

/** Null for the root, and for a path that leads out of the repository. */
export function folderOf(written: string | null | undefined): string | null {
  const segments = (written ?? '')
    .slice(0, MAX_CHARS)
    .split(/[/\\]/)
    .filter((segment) => segment !== '' && segment !== '.');
  return segments.length === 0 || segments.includes('..') ? null : segments.join('/');
}

export function commitOf(written: string | null | undefined): string | null {
  return written && /^(?:[\da-f]{40}|[\da-f]{64})$/i.test(written) ? written.toLowerCase() : null;
}
