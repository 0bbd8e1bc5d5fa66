import type { Forgery } from '@/lib/audit/model/boundary';
import { SECRET_PLACEHOLDER } from '@/lib/audit/model/launch';
import { claimsOf } from '../oauth/token-requests';

/** Who a probe claims to be. */
export interface Caller {
  url: URL;
  headers: Record<string, string>;
  /** The address as evidence shows it, with no secret. */
  shown: string;
}

const MADE_UP = 'gatehouse-probe-made-up';
const CREDENTIAL_NAME = /auth|token|key|secret|cookie|passw|credential|jwt/i;
const TOKEN_SECONDS = 300;

export const isCredentialHeader = (name: string): boolean => CREDENTIAL_NAME.test(name);
export const holdsSecret = (address: string): boolean => address.search(SECRET_PLACEHOLDER) >= 0;
export const bearerOf = (headers: Caller['headers']): string | undefined =>
  /^Bearer\s+(\S+)$/i.exec(new Headers(headers).get('authorization') ?? '')?.[1];

export function withHeaders(caller: Caller, headers: Caller['headers']): Caller {
  return { ...caller, headers: { ...caller.headers, ...headers } };
}

function withMadeUpSecrets(address: string): URL {
  const url = new URL(address.replace(SECRET_PLACEHOLDER, MADE_UP));
  url.username = url.password = '';
  return url;
}

/** Has no credential. A secret in the path cannot be left out, so it is made up. Null for an unusable address. */
export function strangerAt(address: string): Caller | null {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address.replace(SECRET_PLACEHOLDER, MADE_UP))) return null;
  const url = withMadeUpSecrets(address);
  // A made-up host would be somebody else's.
  if (url.host.includes(MADE_UP)) return null;
  for (const [name, value] of [...url.searchParams]) if (value.includes(MADE_UP)) url.searchParams.delete(name);
  return { url, headers: {}, shown: url.href };
}

/** Keeps the real credential's form: its scheme, or the names of its cookies. */
function madeUpValue(name: string, real: string): string {
  if (name === 'cookie') return real.replace(/=[^;]*/g, `=${MADE_UP}`);
  const scheme = /^(Bearer|Basic|Token|Api-?Key)\s/i.exec(real)?.[1];
  if (scheme?.toLowerCase() === 'basic') return `Basic ${btoa(`gatehouse:${MADE_UP}`)}`;
  return scheme ? `${scheme} ${MADE_UP}` : MADE_UP;
}

/** Puts a made-up value wherever the real credential goes. It carries no real header, which might be what lets it in. */
export function madeUpCaller(address: string, real: Caller['headers']): Caller {
  const names = Object.keys(real).filter(isCredentialHeader);
  const forged = (names.length > 0 ? names : Object.keys(real)).map((name) => [
    name,
    madeUpValue(name, real[name] ?? ''),
  ]);
  const headers = forged.length > 0 ? Object.fromEntries(forged) : { authorization: `Bearer ${MADE_UP}` };
  const url = withMadeUpSecrets(address);
  return { url, headers, shown: url.href };
}

const encoded = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');

/** JWTs that nobody signed, with the real token's claims, or else `likelyClaims`. */
export function jwtCallers(stranger: Caller, real: string | undefined, likelyClaims: object): [Forgery, Caller][] {
  const claims = claimsOf(real);
  const iat = Math.floor(Date.now() / 1000);
  const likely = { sub: 'gatehouse-probe', client_id: 'gatehouse-probe', ...likelyClaims };
  // Never the real payload as it stands, so that a forgery cannot hit a cache of verified tokens.
  const payload = encoded({ ...(claims ?? likely), iat, exp: iat + TOKEN_SECONDS, jti: MADE_UP });
  const header = claims ? real?.split('.')[0] : encoded({ alg: 'RS256', typ: 'JWT' });
  const bearing = (token: string): Caller => withHeaders(stranger, { authorization: `Bearer ${token}` });
  return [
    ['unsigned', bearing(`${encoded({ alg: 'none', typ: 'JWT' })}.${payload}.`)],
    ['wrongly-signed', bearing(`${header}.${payload}.${Buffer.alloc(64, MADE_UP).toString('base64url')}`)],
  ];
}

export function queryCaller(stranger: Caller, token: string): Caller {
  const carrying = (value: string): URL => {
    const url = new URL(stranger.url);
    for (const name of ['access_token', 'token']) url.searchParams.set(name, value);
    return url;
  };
  return { url: carrying(token), headers: {}, shown: carrying('REDACTED').href };
}
