import { classifyName } from './names';
import { AUTH_SCHEME, fallbackOf, hasReference, isPlaceholder } from './stand-ins';
import { matchTokens, type TokenMatch } from './token-formats';

const SETTING =
  /^(?:true|false|yes|no|on|off|0|1|none|null|undefined|auto|default|enabled?|disabled?|required|optional|env|oauth2?|oidc|jwt|stdio|sse|http|include|omit|same-origin)$/i;
const PATH = /^(?:~?\/|\.{1,2}[\\/]|[A-Za-z]:[\\/]|\\\\)/;
const FILE_NAME = /^[\w ./\\-]+\.(?:json|pem|key|p8|p12|pfx|crt|pub|txt|env|ya?ml|toml|[cm]?[jt]s|py|db)$/i;
const WEB_ADDRESS = /^(?:https?|file):\/\//i;

function bitsPerCharacter(text: string): number {
  const counts = new Map<string, number>();
  for (const character of text) counts.set(character, (counts.get(character) ?? 0) + 1);
  return [...counts.values()].reduce((bits, count) => bits - (count / text.length) * Math.log2(count / text.length), 0);
}

/** Generated, not written. Hexadecimal is left out: commits, digests and ids look the same as keys. */
export function looksRandom(value: string): boolean {
  if (value.length < 20 || !/^[\w+/-]+={0,2}$/.test(value) || /^sha\d+-/.test(value)) return false;
  const pieces = value.split(/[-_+/]/);
  const longest = pieces.reduce((best, piece) => (piece.length > best.length ? piece : best));
  if (longest.length < 12 || value.length / pieces.length < 8 || /^(?:0x)?[0-9a-f]+$/i.test(longest)) return false;
  if (bitsPerCharacter(value) < 3.5) return false;
  const inWords = (value.match(/[A-Z]?[a-z]{4,}|[A-Z]{6,}/g) ?? []).join('').length / value.length;
  const digitGroups = (longest.match(/\d+/g) ?? []).length;
  return digitGroups >= 3 || (inWords < 0.45 && /[a-z]/.test(longest) && /[A-Z]/.test(longest));
}

/** Tokens in a known format that are not placeholders. */
export function knownTokens(text: string): TokenMatch[] {
  return matchTokens(text).filter(({ start, end }) => !isPlaceholder(text.slice(start, end)));
}

function isLocation(value: string): boolean {
  // Base64 may begin with a slash, but a path rarely holds a plus sign or so few separators.
  const isBase64 = looksRandom(value) && (/[+=]/.test(value) || value.split('/').length <= 3) && !/[-_]/.test(value);
  return (PATH.test(value) && !isBase64) || FILE_NAME.test(value) || WEB_ADDRESS.test(value);
}

/** The kind of secret that this whole value is under this name (empty for none), or null when it is not one. */
export function judge(name: string, written: string): string | null {
  const value = (fallbackOf(written) ?? written).trim().replace(AUTH_SCHEME, '');
  if (!value || hasReference(value) || isPlaceholder(value) || SETTING.test(value)) return null;
  const [token] = knownTokens(value);
  if (token?.start === 0 && token.end === value.length) return token.kind;
  if (isLocation(value)) return null;

  const isGenerated = looksRandom(value);
  switch (classifyName(name)) {
    case 'password':
      return 'password';
    case 'secret':
      return /^\d{1,6}$/.test(value) ? null : (token?.kind ?? 'token or key');
    case 'maybe':
      return isGenerated || /^(?=.*\d)(?=.*[A-Za-z])[^\s{[]{8,}$/.test(value) ? 'token or key' : null;
    case 'identifier':
      return null;
    case 'neutral':
      return isGenerated ? 'random-looking token' : null;
  }
}
