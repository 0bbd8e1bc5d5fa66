/**
 * What a name says of its value.
 * - `password`, `secret`: the value is one, however plain it looks.
 * - `maybe`: the name is as often used for something else (`key`, `auth`), so the value must look the part.
 * - `identifier`: a random-looking value is expected and is no secret.
 */
export type NameClass = 'password' | 'secret' | 'maybe' | 'identifier' | 'neutral';

const oneOf = (words: string) => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);

const PASSWORD = oneOf('[a-z]*password [a-z]*passwd passphrase passcode pass pwd pw');
const SECRET = oneOf(`[a-z]*token [a-z]*secret (?:api|access|secret|private|auth|app|license)keys?
  pat authorization bearer cookies? jwt`);
const MAYBE = oneOf('keys? auth credentials? creds secrets tokens sig signature session sessionid');
const IDENTIFIER = oneOf(`ids? uuid guid arn sha\\d* hash digest checksum integrity commit rev revision ref version
  fingerprint thumbprint address model name path file dir directory folder bucket project tenant account`);
/** As the last word, these make the name about a secret: TOKEN_URL, API_KEY_HEADER. */
const ABOUT_A_SECRET = oneOf(`url uri endpoint host port server domain mode type method scheme provider strategy source
  store storage backend location header param field prefix format env var variable command cmd helper limit count
  length size budget ttl timeout expiry expires expiration lifetime seconds minutes days interval enabled disabled
  required scopes? audience issuer algorithm alg user username email region policy stdin encoding symbol cache`);
const SWITCH = oneOf('no use enable disable require skip allow with without max min num ask prompt show hide');
const PLAIN_KEY = oneOf(`public publishable pub project space issue board team org sort primary foreign partition range
  hash row cache object idempotency routing lookup group config setting hot host site next page`);

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z0-9])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.split(/[^a-z0-9]+/).filter((word) => /[a-z]/.test(word));
}

export function classifyName(name: string): NameClass {
  const words = wordsOf(name.slice(-200));
  const last = words.at(-1) ?? '';
  const previous = words.at(-2) ?? '';
  if (IDENTIFIER.test(last) || (last === 'key' && PLAIN_KEY.test(previous))) return 'identifier';
  if (ABOUT_A_SECRET.test(last) || SWITCH.test(words[0] ?? '')) return 'neutral';
  if (words.some((word) => PASSWORD.test(word))) return 'password';
  if (words.some((word) => SECRET.test(word)) || (words.indexOf('key') > 0 && !PLAIN_KEY.test(previous)))
    return 'secret';
  return words.some((word) => MAYBE.test(word)) ? 'maybe' : 'neutral';
}

/** `--api-key` and `apiKey` as API_KEY, fit for `{secret:NAME}`. */
export function placeholderName(name: string): string {
  const upper = /^[A-Z][A-Z0-9_]*$/.test(name) ? name : wordsOf(name).join('_').toUpperCase();
  return upper.slice(0, 64) || 'TOKEN';
}
