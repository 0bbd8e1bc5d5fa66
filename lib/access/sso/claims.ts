import { isObject, tryJson } from '@/lib/audit/snapshot/json';
import { emailField, storable } from '@/lib/platform/fields';
import { groupsInText } from '@/lib/platform/sign-in-settings';
import { SsoRefused } from './refusals';
import { MAX_GROUP_LENGTH } from './schemas';

type Claims = Record<string, unknown>;

/** What the provider says of the person who signed in. */
export interface Profile {
  issuer: string;
  subject: string;
  email: string | null;
  emailVerified: boolean;
  name: string | null;
  groups: string[];
}

const MAX_GROUPS = 5000;

/** A name may have dots in it, as a URL does. Otherwise they lead into objects: `realm_access.roles`. */
export function claimAt(claims: unknown, name: string): unknown {
  if (!isObject(claims)) return undefined;
  if (Object.hasOwn(claims, name)) return claims[name] ?? undefined;
  const outer = Object.keys(claims).filter((key) => name.startsWith(`${key}.`));
  return outer.map((key) => claimAt(claims[key], name.slice(key.length + 1))).find((value) => value !== undefined);
}

function listIn(text: string): unknown[] {
  const value = tryJson(text);
  return Array.isArray(value) ? value : groupsInText(text);
}

function groupsOf(sources: Claims[], name: string): string[] {
  const claim = sources.map((claims) => claimAt(claims, name)).find((value) => value !== undefined);
  // Entra ID sends a pointer in place of a long list. That is not the same as being in no group.
  const isElsewhere = sources.some((claims) => claims.hasgroups || claimAt(claims._claim_names, name));
  if (claim === undefined && isElsewhere) throw new SsoRefused('too-many-groups');

  const listed = typeof claim === 'string' ? listIn(claim) : isObject(claim) ? Object.keys(claim) : [claim].flat();
  if (listed.length > MAX_GROUPS) throw new SsoRefused('too-many-groups');
  const names = listed.filter((group) => ['string', 'number'].includes(typeof group)).map(String);
  return [...new Set(names.filter((group) => group.length <= MAX_GROUP_LENGTH && storable(group) === group))];
}

function emailOf(sources: Claims[]): Pick<Profile, 'email' | 'emailVerified'> {
  const addressIn = (value: unknown): string | undefined => emailField.safeParse(value).data;
  const email = sources.map((claims) => addressIn(claims.email)).find(Boolean);
  if (!email) {
    const login = sources.flatMap((claims) => [claims.preferred_username, claims.upn]).map(addressIn);
    return { email: login.find(Boolean) ?? null, emailVerified: false };
  }
  // Some providers send the flag as text, and Entra ID has a claim of its own for it.
  const vouches = (claims: Claims): boolean => String(claims.email_verified ?? claims.xms_edov) === 'true';
  return { email, emailVerified: sources.some((claims) => addressIn(claims.email) === email && vouches(claims)) };
}

function nameOf(sources: Claims[]): string | null {
  const text = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
  const names = sources.map((one) => text(one.name) || `${text(one.given_name)} ${text(one.family_name)}`.trim());
  return storable(names.find(Boolean)?.slice(0, 100) ?? '') || null;
}

/** The ID token's word counts first. */
export function profileOf(idToken: Claims & { iss: string; sub: string }, userInfo: Claims, claim: string): Profile {
  const sources = [idToken, userInfo];
  const { iss: issuer, sub: subject } = idToken;
  if (!subject || subject.length > 255 || storable(subject) !== subject) {
    throw new Error('The subject is not text of 1 to 255 characters.');
  }
  return { issuer, subject, ...emailOf(sources), name: nameOf(sources), groups: groupsOf(sources, claim) };
}
