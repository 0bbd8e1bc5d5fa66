/** The ways in which clients and shells point to a value that is kept elsewhere. */
const REFERENCE = new RegExp(
  [
    /\$?\{\{[^{}]{1,200}\}\}/,
    /\$\{[^{}]{1,4096}\}/,
    /\$\([^()]{1,300}\)/,
    /\$env:\w+/,
    /\{(?:env|file|secret):[^{}]{1,300}\}/,
    // Narrow, because passwords hold dollar signs and URLs hold percent signs.
    /(?<![A-Za-z0-9$])\$[A-Z_][A-Z0-9_]+(?![A-Za-z0-9$])|^\$[a-z_]+$/,
    /%[A-Za-z_]\w{2,100}%(?![0-9A-Fa-f]{2})/,
    /^(?:op|vault|keychain):\/\/.+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** References that a client would fill in. `{secret:NAME}` is not among them: Gatehouse fills that in. */
export function hasClientReference(text: string): boolean {
  return (text.match(REFERENCE) ?? []).some((reference) => !reference.startsWith('{secret:'));
}

export function hasReference(text: string): boolean {
  return text.search(REFERENCE) >= 0;
}

/** The literal after `:-` in `${NAME:-fallback}`. */
export function fallbackOf(text: string): string | null {
  return /\$\{\w{1,200}:?-([^{}]{1,4096})\}/.exec(text)?.[1] ?? null;
}

/** What may stand before the credential in an Authorization header. */
export const AUTH_SCHEME = /^(?:Bearer|Basic|Token|Bot|Api-?Key)(?:\s+|$)/i;

const PLACEHOLDERS = [
  /^(?:[\w-]{1,16}[-_])?(?:<[^<>]*>|\[[\w -]+\]|\{[\w .-]+\})$/,
  /^(?:[a-z]{2,10}[-_]){0,3}(?:your|insert|enter|paste|replace|put)(?:[-_ ]+[a-z]+\d?)+$/i,
  /^(?:your|YOUR)[A-Za-z]+$/,
  /^(?:[a-z]+[-_ ])+here$/i,
  /^(?:[a-z]{2,10}\d{0,2}[-_]){0,3}(?:AKIA|AIza)?(?:x{3}[x_.-]*|[*•]{3,}|\.{3,}|…)$/i,
  /^(?:change[-_ ]?(?:me|it|this)|replace_?me|todo|tbd|placeholder|redacted|example|dummy|n\/a)$/i,
  /^(?:password|pass|token|secret|key|api[-_ ]?key|access[-_ ]?token)$/i,
  /^(?:[A-Z]+_)+(?:KEY|TOKEN|SECRET|PASSWORD|PAT)$/,
];

/** Text that a person is meant to replace: `<your-key>`, `YOUR_TOKEN_HERE`, `xxx`. */
export function isPlaceholder(text: string): boolean {
  const value = text.trim().replace(AUTH_SCHEME, '');
  return value.length <= 200 && PLACEHOLDERS.some((pattern) => pattern.test(value));
}
