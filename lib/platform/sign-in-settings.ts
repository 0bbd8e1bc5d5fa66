import { z } from 'zod';
import { isConfidential } from './http/address';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** Null for a public client. */
  clientSecret: string | null;
  clientAuth?: 'basic' | 'post';
  /** What the sign-in button calls the provider. */
  name: string;
  scopes?: string;
  groupsClaim: string;
  adminGroups: string[];
}

function isIssuer(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return isConfidential(url) && url.href === url.origin + url.pathname && !url.pathname.includes('/.well-known/');
}

export const signInSchema = z.object({
  GATEHOUSE_OIDC_ISSUER: z
    .string()
    .refine(isIssuer, 'must be the provider’s https address without /.well-known, such as https://id.example.test')
    .optional(),
  GATEHOUSE_OIDC_CLIENT_ID: z.string().optional(),
  GATEHOUSE_OIDC_CLIENT_SECRET: z.string().optional(),
  GATEHOUSE_OIDC_CLIENT_AUTH: z.enum(['basic', 'post'], 'must be basic or post').optional(),
  GATEHOUSE_OIDC_NAME: z.string().max(40, 'must be at most 40 characters').default('single sign-on'),
  GATEHOUSE_OIDC_SCOPES: z
    .string()
    .transform((list) => [...new Set(['openid', ...list.split(/[\s,]+/).filter(Boolean)])].join(' '))
    .optional(),
  GATEHOUSE_OIDC_GROUPS_CLAIM: z.string().default('groups'),
  GATEHOUSE_OIDC_ADMIN_GROUPS: z.string().transform(groupsInText).default([]),
  GATEHOUSE_PASSWORDS: z.stringbool('must be on or off').default(true),
});

/** Names with commas between them. An LDAP name, such as `cn=admins,dc=example`, is one group. */
export function groupsInText(text: string): string[] {
  return (text.includes('=') ? [text] : text.split(',')).flatMap((group) => group.trim() || []);
}
