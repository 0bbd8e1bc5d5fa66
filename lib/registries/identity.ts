import { parseReference } from '@/lib/audit/collect/oci/reference';
import { normalName } from '@/lib/audit/collect/pypi/requirement';
import { SECRET_PLACEHOLDER, type Source } from '@/lib/audit/model/launch';
import { sha256 } from '@/lib/platform/hash';

/** A secret that was taken out, or a value that each user fills in. */
const BLANK = /\$?\{[^{}]*\}/g;
const MARK = '~blank~';

function addressOf(written: string): string {
  const url = new URL(written.replace(BLANK, MARK));
  const host = url.hostname.replace(/\.$/, '').replace(/^(?:localhost|\[::1\])$/, '127.0.0.1');
  const path = url.pathname.replace(/\/+$/, '').replace(/%[\da-f]{2}/gi, (escape) => {
    const sign = String.fromCharCode(parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(sign) ? sign : escape.toUpperCase();
  });
  // The rest of a query may choose a tenant or a set of tools, so it counts.
  const query = new URLSearchParams([...url.searchParams].filter(([, value]) => !value.includes(MARK)));
  query.sort();
  return `${url.protocol}//${host}:${url.port}${path}?${query}`;
}

/** A token in a path may be all that tells one server from the next, so it counts. */
export function hasSecretInPath(source: Source): boolean {
  return 'url' in source && /^[^?#]*\{secret:/.test(source.url);
}

function withPathFilled(url: string, inline: Record<string, string>): string {
  return url.replace(/^[^?#]*/, (path) =>
    path.replace(SECRET_PLACEHOLDER, (blank, name: string) =>
      Object.hasOwn(inline, name) ? encodeURIComponent(inline[name] ?? '') : blank,
    ),
  );
}

function spelledOut(source: Source, inline: Record<string, string>): string | null {
  switch (source.type) {
    case 'remote':
      return addressOf(withPathFilled(source.url, inline));
    case 'a2a':
      return addressOf(withPathFilled(source.url, inline).replace(/\/\.well-known\/agent(?:-card)?\.json/, ''));
    case 'npm':
      return source.name.toLowerCase();
    case 'pypi':
      return normalName(source.name);
    case 'oci':
      return parseReference(source.image).name;
    default:
      return null;
  }
}

/**
 * The same for every version and spelling of one endpoint, package or image. Null for what no listing may name: a
 * command, a folder, a repository, or an image or address that is malformed. `inline` has its secrets.
 */
export function identityOf(source: Source, inline: Record<string, string> = {}): string | null {
  try {
    const spelling = spelledOut(source, inline);
    return spelling && sha256(`${source.type} ${spelling}`);
  } catch {
    return null;
  }
}
