import type { BadTokenKind, RefreshReuse } from '@/lib/audit/model/matrix';

type Headers = Record<string, string>;

export interface Who {
  name: string;
  role: string;
  tenant: string;
}

export type TokenWish =
  | { kind: 'expired' | 'revoked' }
  | { kind: 'wrong-audience'; resource: string | undefined }
  | { kind: 'short-scope'; without: string };

export interface BadToken {
  headers: Headers;
  /** A JWT that was revoked only just now, which a server need not have heard of. */
  selfContained?: boolean;
}

/** Someone to test a server as. Make one with `staticIdentity` or `signedInIdentity`. */
export interface TestIdentity extends Who {
  /** For the server's own origin, with a token that is valid now. Rejects when its sign-in has lapsed. */
  headers(): Promise<Headers>;
  /** A real token that the server must refuse, or why there is none. Rejects in an outage. */
  badToken?(wish: TokenWish): Promise<BadToken | { untested: string }>;
  /** What it takes to have a revoked token: nothing, revoking a spare one, or perhaps the whole sign-in. */
  revocationCost?(): Promise<'none' | 'token' | 'sign-in'>;
  /** Presents a used refresh token again, which may end the sign-in. */
  reuseRefreshToken?(): Promise<Omit<RefreshReuse, 'identity'>>;
}

/** Headers that a person supplies for a static identity, in place of its own. */
export type SuppliedTokens = Partial<Record<BadTokenKind, Headers>>;
