import { unescape } from 'node:querystring';
import type { Credentials } from '@/lib/audit/model/launch';

const SECRET_NAME =
  /key(?!word)|token(?!izer)|secret|(?<!by)pass|pwd|auth(?!or(?!iz))|cookie|credential|session|signature|private|(^|[_-])(pat|pin|sig)$/i;
const SETTING_NAME =
  /[_-](url|uri|path|file|dir|mode|type|method|name|header|host|enabled|timeout|provider|scopes?|prefix|project_key)$/i;
/** What people type where a key is demanded and not used. Tool descriptions are full of these words. */
const STAND_INS =
  /^(password|changeme|placeholder|required|optional|disabled|anything|whatever|database|postgres|(access|api|auth)[_-]?(key|token))$/i;

export interface SecretValues {
  /** Secret by name or by look, and distinctive enough to search a catalogue for. */
  certain: string[];
  /** Either, but they may well be ordinary words. */
  possible: string[];
}

/** Credentials hold ordinary settings too, such as LOG_LEVEL=info. This tells them apart. */
export function secretValues({ env, headers, inline }: Credentials): SecretValues {
  const named = [...Object.entries(env), ...Object.entries(headers)];
  const secrets = [
    ...Object.values(inline),
    ...named.filter(([name, value]) => isSecretName(name) || looksRandom(value)).map(([, value]) => value),
  ];
  const all = [...Object.values(inline), ...named.map(([, value]) => value)];
  const candidates = [...secrets.flatMap((secret) => [secret.trim(), ...partsOf(secret)]), ...all.flatMap(embeddedIn)];
  return {
    certain: candidates.filter(isDistinctive),
    possible: [...candidates.filter((value) => value.length >= 3), ...all.filter((value) => value.length >= 8)],
  };
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !SETTING_NAME.test(name);
}

export function looksRandom(value: string): boolean {
  if (value.startsWith('/')) return false;
  const runs = value.match(/[a-z\d]{12,}/gi) ?? [];
  const isUuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
  return isUuid || runs.some((run) => run.length >= 24 || (/\d/.test(run) && /[a-z]/i.test(run)));
}

function isDistinctive(value: string): boolean {
  if (value.length >= 8) return !STAND_INS.test(value);
  return value.length >= 6 && /[a-z]/i.test(value) && /[^a-z]/i.test(value) && !/^oauth2$/i.test(value);
}

/** A server may repeat a token without its scheme, a password without its user, or one line of a key. */
function partsOf(secret: string): string[] {
  const [, scheme, token] = /^\s*(bearer|basic|token|apikey|key)\s+(\S+)\s*$/i.exec(secret) ?? [];
  const pair = token && scheme?.toLowerCase() === 'basic' ? Buffer.from(token, 'base64').toString() : '';
  return [
    unescape(secret),
    token ?? '',
    pair,
    pair.slice(pair.indexOf(':') + 1),
    ...secret.split(/\r?\n|\\n/).filter((line) => line.length >= 16 && !line.startsWith('-----')),
    ...secret.split(/[\s;=&,"/?]+/).filter(looksRandom),
  ];
}

/** Secrets inside a larger value: a URL's password, or a field of a query, a connection string or JSON. */
function embeddedIn(value: string): string[] {
  const password = /:\/\/[^:/@\s]*:([^@\s]+)@/.exec(value)?.[1] ?? '';
  const fields = [...value.matchAll(/([\w-]{1,64})"?\s{0,4}(?:=|:\s{0,4}")([^&;"]+)/g)]
    .filter(([, name = '']) => isSecretName(name))
    .map(([, , field = '']) => field);
  return [password, ...fields].flatMap((part) => [part, ...partsOf(part)]);
}
