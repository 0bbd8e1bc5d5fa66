import { z } from 'zod';
import type { Credentials, Settings } from '@/lib/audit/model/launch';
import type { GivenCredential } from '@/lib/audit/model/local-access';
import { parseJson } from '../parse-json';
import { secretsInArguments } from '../sandbox/launch-inputs';
import { isSecretName } from '../secrets/secret-values';

type Verdict = NonNullable<GivenCredential['permanent']>;

const YEAR_SECONDS = 366 * 86_400;
const JWT = /\beyJ[\w-]{4,2000}\.(eyJ[\w-]{4,16000})\./;
const ADMIN_ROLE =
  /^(role_)?(service_role|((super|site|org|global|cluster|system|supabase)[ _:-]?)?admin(istrator)?|root|superuser|system:masters)$/i;
const ADMIN_NAME =
  /(^|_)(SERVICE_ROLE|(SUPER_?)?ADMIN|ROOT|MASTER|SUPER_?USER|GLOBAL_API)_(\w+_)?(KEY|TOKEN|SECRET|PASSWORD|PASS|PAT|JWT)$/;
const NOT_A_RIGHT = /PUBLIC|PUBLISHABLE|READ_?ONLY|ROOT_CA|ENCRYPTION|(SHOPIFY|GHOST)_ADMIN|TASK_?MASTER/;
const URL_LOGIN = /^[a-z][\w+.-]{0,40}:\/\/([^:/@\s]{0,200}):[^@\s]+@/i;
const SUPERUSER_LOGIN =
  /^(postgres(ql)?:\/\/postgres|(mysql|mariadb|mongodb(\+srv)?):\/\/(root|admin)|(mssql|sqlserver):\/\/sa):[^@\s]+@(?!(localhost|127\.0\.0\.1|\[::1\])\b)/i;

/** Kinds of token that do not lapse by themselves. Those with their owner's rights are as strong as that account. */
const KINDS: [RegExp, kind: string, Verdict['rights']][] = [
  [/\bsb_secret_[\w-]{16}/, 'a service-role key', 'administrator'],
  [/\bsk-(ant-)?admin\d*-[\w-]{16}/, 'an organisation’s admin key', 'administrator'],
  [SUPERUSER_LOGIN, 'a database superuser’s password', 'its owner’s'],
  [/\bghp_[A-Za-z\d]{30}/, 'a classic personal access token', 'its owner’s'],
  [/\bsbp_[\da-f]{40}/, 'an account-wide personal access token', 'its owner’s'],
  [/\bsk_live_[A-Za-z\d]{16}/, 'an unrestricted live secret key', 'its owner’s'],
  [/\bAKIA[A-Z\d]{16}\b/, 'a long-lived cloud access key', 'its owner’s'],
  [/^(?=[^]*"service_account")(?=[^]*"private_key")/, 'a long-lived service-account key', 'its owner’s'],
];

const claimsSchema = z.record(z.string(), z.unknown());

function rolesIn(claims: object, depth = 0): unknown[] {
  return Object.entries(claims).flatMap(([name, value]: [string, unknown]) => {
    if (/^(is_?)?(admin|superuser)$/i.test(name)) return value === true ? ['admin'] : [];
    if (/(^|[/:_-])(roles?|groups|scopes?|scp)$/i.test(name))
      return typeof value === 'string' ? value.split(/[ ,]/) : value;
    return depth < 2 && typeof value === 'object' && value !== null ? rolesIn(value, depth + 1) : [];
  });
}

function lapses({ exp, iat, nbf }: Record<string, unknown>): boolean {
  return typeof exp === 'number' && exp - Number(iat ?? nbf ?? Date.now() / 1000) <= YEAR_SECONDS;
}

/** Whether a credential is a permanent administrator's. What its value says counts before what its name suggests. */
function permanence(name: string, value: string): Verdict | null {
  const claims = parseJson(Buffer.from(JWT.exec(value)?.[1] ?? '', 'base64url').toString(), claimsSchema);
  if (claims) {
    const roles = rolesIn(claims);
    if (lapses(claims)) return null;
    if (roles.some((role) => typeof role === 'string' && ADMIN_ROLE.test(role))) {
      const life = claims.exp === undefined ? 'no expiry' : 'a life of over a year';
      return { kind: `a JWT with an administrator’s role and ${life}`, toldBy: 'value', rights: 'administrator' };
    }
    if (roles.length > 0) return null;
  }
  const [, kind, rights] = KINDS.find(([pattern]) => pattern.test(value)) ?? [];
  if (kind && rights) return { kind, toldBy: 'value', rights };
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
  if (!ADMIN_NAME.test(words) || NOT_A_RIGHT.test(words)) return null;
  return { kind: 'an administrator’s key', toldBy: 'name', rights: 'administrator' };
}

/** The credentials that a launch hands over in variables and arguments. Only names and verdicts are kept. */
export function givenCredentials({ source, envNames }: Settings, { env, inline }: Credentials): GivenCredential[] {
  const inArguments = secretsInArguments(source);
  const values = new Map([...Object.entries(inline), ...Object.entries(env)]);
  return [...new Set([...envNames, ...Object.keys(env), ...inArguments])].sort().flatMap((name) => {
    const value = values.get(name)?.trim() ?? '';
    const permanent = /^(true|false)$/i.test(value) ? null : permanence(name, value);
    const isSetting = /^(true|false|\d{1,7})$/i.test(value);
    const isCredential = inArguments.includes(name) || URL_LOGIN.test(value) || (isSecretName(name) && !isSetting);
    return permanent || isCredential ? [{ name, permanent }] : [];
  });
}
