const SITE = 'http://portal.invalid';

/** Where to go after signing in: `next` if a browser would keep it on this site, else the start page. */
export function sameSitePath(next: unknown): string {
  if (typeof next !== 'string' || !next.startsWith('/') || !URL.canParse(next, SITE)) return '/';
  const { origin, pathname, search, hash } = new URL(next, SITE);
  // "/.//host" stays here when parsed once, but its path "//host" leaves when the browser parses that.
  if (origin !== SITE || pathname.startsWith('//') || pathname === '/sign-in') return '/';
  return pathname + search + hash;
}
