import { z } from 'zod';
import { TOKEN_FORMATS, type TokenFormat } from '@/lib/audit/import/secrets/token-formats';
import { parseJson } from '../parse-json';
import { around, credential, inDocComment, type Found, type Reading } from './found';
import { isBrowserConfig, isStandIn, isTypedOut } from './values';

const JWT = 'JSON Web Token';

const PUBLIC_FORMATS: TokenFormat[] = [
  { kind: 'Stripe publishable key', pattern: /pk_(?:live|test)_[A-Za-z0-9]{16,}/ },
  { kind: 'PostHog project key', pattern: /phc_[A-Za-z0-9]{30,}/ },
  { kind: 'Supabase publishable key', pattern: /sb_publishable_[\w-]{20,}/ },
  { kind: 'Mapbox public token', pattern: /pk\.eyJ[\w-]{20,500}\.[\w-]{10,}/ },
  { kind: 'Sentry DSN', pattern: /https:\/\/[0-9a-f]{32}@[\w.-]{1,100}\/\d+/ },
];

const FORMATS: TokenFormat[] = [
  ...PUBLIC_FORMATS,
  ...TOKEN_FORMATS.filter(({ kind }) => kind !== 'private key' && kind !== JWT),
  // Never from the middle of a word, or a long run of beginnings would be read again from each.
  { kind: JWT, pattern: /(?<!\w-|_)eyJ[\w-]{8,2000}\.eyJ[\w-]{4,8000}\.[\w-]{20,}/ },
  { kind: 'Slack webhook', pattern: /hooks\.slack\.com\/services\/T\w{6,14}\/B\w{6,14}\/\w{20,}/ },
  { kind: 'Discord webhook', pattern: /discord(?:app)?\.com\/api\/webhooks\/\d{15,22}\/[\w-]{60,}/ },
  { kind: 'Telegram bot token', pattern: /(?:bot)?\d{8,10}:AA[\w-]{33}(?![\w-])/ },
  { kind: 'Azure storage key', pattern: /AccountKey=(?!Eby8vdM02x)[A-Za-z0-9+/]{86}==/ },
  { kind: 'Groq key', pattern: /gsk_[A-Za-z0-9]{48,}/ },
  { kind: 'xAI key', pattern: /xai-[A-Za-z0-9]{60,}/ },
  { kind: 'Perplexity key', pattern: /pplx-[A-Za-z0-9]{40,}/ },
  { kind: 'Replicate token', pattern: /r8_[A-Za-z0-9]{37}(?![A-Za-z0-9])/ },
  { kind: 'PostHog personal key', pattern: /phx_[A-Za-z0-9]{30,}/ },
  { kind: 'age secret key', pattern: /AGE-SECRET-KEY-1[A-Z0-9]{58}/ },
];

const ANY = new RegExp(
  `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${FORMATS.map(({ pattern }) => `(${pattern.source})`).join('|')})`,
  'g',
);
const LONGEST = 12_000;
const claimsSchema = z.looseObject({});

/** Credentials that their format gives away. */
export function* findTokens(text: string, reading: Reading): Generator<Found> {
  for (const match of text.matchAll(ANY)) {
    const [token] = match;
    const format = FORMATS.find((_, position) => match[position + 1] !== undefined);
    // Encoded data holds every short prefix sooner or later.
    const isEmbedded = /^[\w+/-]{60}$/.test(text.slice(Math.max(0, match.index - 60), match.index));
    if (!format || isEmbedded || token.length > LONGEST) continue;
    const certainty = certaintyOf(format, token, text, match.index, reading);
    if (certainty) yield credential(format.kind, certainty, match.index, token.length);
  }
}

function certaintyOf(
  format: TokenFormat,
  token: string,
  text: string,
  at: number,
  reading: Reading,
): Found['certainty'] | null {
  if (format.kind === JWT) return certaintyOfJwt(token, reading.explains || inDocComment(text, at));
  // A random token can spell a short word by chance, but hardly a long one.
  if (token.length < 60 ? isStandIn(token) : /example|placeholder|redacted|x{8}|0{12}/i.test(token)) return null;
  if (PUBLIC_FORMATS.includes(format)) return 'public';
  const body = token.slice(4);
  const inWords = (body.match(/[A-Z]?[a-z]{3,}/g) ?? []).join('').length / body.length;
  if (!/\d/.test(body) && (inWords > 0.7 || /^(?:[a-z_.-]+|[A-Z_.-]{20,})$/.test(body))) return null;
  if (format.kind === 'Google API key' && isBrowserConfig(around(text, at, 400))) return 'public';
  if (/(?:Credential|AccessKeyId)=$/.test(text.slice(Math.max(0, at - 12), at))) return 'public';
  const isWorded = /[-_](?:test|token|key|secret|here)(?:[-_]|$)/.test(body) || /^[sr]k_test/.test(token);
  const isTyped = /abcdefg|1234567|(.)\1{6}/i.test(token) || isTypedOut(token.slice(-12));
  return isWorded || isTyped ? 'possible' : 'certain';
}

function certaintyOfJwt(token: string, explains: boolean): Found['certainty'] | null {
  const claims = parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString(), claimsSchema);
  if (!claims || /1234567890|John Doe|supabase-demo/.test(JSON.stringify(claims))) return null;
  if (claims.role === 'anon') return 'public';
  if (claims.role === 'service_role') return 'certain';
  // One that expires has most likely done so by the time it is published.
  return explains || 'exp' in claims ? 'possible' : 'certain';
}
