import { credentialMarkers, derived } from './markers';

/** Prefixes that say what kind of token follows, and nothing of whose it is. */
const PREFIX = new RegExp(
  `^(${[
    'gh[pousr]_|github_pat_|gl(pat|dt|rt)-|xox[a-z]-|xapp-|npm_|pypi-|dckr_pat_|hf_|r8_|figd_|sbp_|sb_secret_',
    'sk-(ant-api\\d\\d-|ant-|proj-|or-v1-)?|[sprw]k_(live_|test_)?|whsec_|AKIA|ASIA|AIza|ya29\\.|SG\\.|ntn_|secret_',
    'sntry[su]_|lin_api_|tvly-|fc-|pplx-|gsk_|xai-|shpat_|dop_v1_|glsa_|ctx7sk-|re_|ph[cx]_|apify_api_|ATATT|BSA|0x',
  ].join('|')})`,
);
/** For a variable with no value: the token that its name suggests, as a prefix and a length. */
const BY_NAME: [RegExp, string, number][] = [
  [/GITHUB|^GH_/, 'ghp_', 36],
  [/GITLAB/, 'glpat-', 20],
  [/SLACK.*APP/, 'xapp-', 48],
  [/SLACK.*(USER|XOXP)/, 'xoxp-', 48],
  [/SLACK/, 'xoxb-', 48],
  [/ANTHROPIC/, 'sk-ant-api03-', 95],
  [/OPENAI/, 'sk-', 48],
  [/STRIPE/, 'sk_test_', 24],
  [/AWS_ACCESS_KEY/, 'AKIA', 16],
  [/AWS_SECRET/, '', 40],
  [/(GOOGLE|GEMINI).*API_KEY/, 'AIza', 35],
  [/FIGMA/, 'figd_', 40],
  [/NOTION/, 'ntn_', 46],
  [/SUPABASE_ACCESS/, 'sbp_', 40],
  [/SENTRY/, 'sntryu_', 64],
  [/LINEAR/, 'lin_api_', 40],
  [/HUGGING|^HF_/, 'hf_', 34],
];
const DOTTED_KIND = /^([pst]k|SG|ya29|v\d)$/;
const MAX_LENGTH = 256;
const encoded = (part: object): string => Buffer.from(JSON.stringify(part)).toString('base64url');
const JWT_HEADER = encoded({ alg: 'HS256', typ: 'JWT' });
const CLAIMS = encoded({ sub: 'example', exp: 4_102_444_800 });

/** A marked token of the same kind and length as `real`, with none of its secret characters. */
export function fakeToken(name: string, real: string): string {
  const markers = credentialMarkers(name);
  const [, scheme, rest] = /^(bearer|basic|token|apikey|key) +(\S+)$/i.exec(real) ?? [];
  if (scheme && rest) {
    const isBasic = scheme.toLowerCase() === 'basic';
    return `${scheme} ${isBasic ? Buffer.from(`user:${markers.lower}`).toString('base64') : fakeToken(name, rest)}`;
  }
  const label = /^-----BEGIN ([A-Z ]{1,40})-----/.exec(real)?.[1];
  if (label) return `-----BEGIN ${label}-----\n${body(name, markers.lower, 64)}\n-----END ${label}-----\n`;
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(real)) return markers.uuid;
  if (/^eyJ[\w-]+\.[\w-]+\.[\w-]*$/.test(real)) return [JWT_HEADER, CLAIMS, body(name, markers.lower, 43)].join('.');
  // Servers count the parts of a dotted token, and some read its claims.
  if (real.length >= 20 && /^[\w-]+(\.[\w-]+){1,3}$/.test(real)) {
    const fakePart = (part: string, index: number, { length }: string[]): string => {
      if (index === 0 && DOTTED_KIND.test(part)) return part;
      return part.startsWith('eyJ') && index < length - 1 ? CLAIMS : fakeToken(name, part);
    };
    return real.split('.').map(fakePart).join('.');
  }
  if (/^\d+$/.test(real)) return markers.digits;
  const [, first, second] = /^([^:\s]+):([^:\s]+)$/.exec(real) ?? [];
  if (first && second) return `${/^\d+$/.test(first) ? '1234567890' : 'user'}:${fakeToken(name, second)}`;
  const prefix = PREFIX.exec(real)?.[0] ?? '';
  const marker = /[a-z]/.test(real.slice(prefix.length)) ? markers.lower : markers.upper;
  return prefix + body(name, marker, real.length - prefix.length);
}

export function fakeTokenByName(name: string): string {
  const [, prefix = '', length = 32] = BY_NAME.find(([pattern]) => pattern.test(name.toUpperCase())) ?? [];
  return fakeToken(name, prefix + (prefix === 'AKIA' ? 'X' : 'x').repeat(length));
}

function body(name: string, marker: string, length: number): string {
  const filler = derived(`filler ${name}`);
  return marker.padEnd(Math.min(length, MAX_LENGTH), /[a-z]/.test(marker) ? filler : filler.toUpperCase());
}
