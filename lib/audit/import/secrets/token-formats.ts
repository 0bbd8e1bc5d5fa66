export interface TokenFormat {
  /** In words, such as "GitHub token". */
  kind: string;
  pattern: RegExp;
}

/** Credentials that can be told by their shape alone. Where two match, the earlier one names the kind. */
export const TOKEN_FORMATS: readonly TokenFormat[] = [
  { kind: 'private key', pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{1,40}-----|$)/ },
  { kind: 'GitHub token', pattern: /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}/ },
  { kind: 'GitLab token', pattern: /gl(?:pat|dt|rt|ptt)-[\w-]{20,}/ },
  { kind: 'Slack token', pattern: /(?:xox[abcdeprs]|xapp)-[A-Za-z0-9-]{10,}/ },
  { kind: 'AWS access key', pattern: /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/ },
  { kind: 'Google API key', pattern: /AIza[\w-]{30,}/ },
  { kind: 'Google OAuth credential', pattern: /(?:GOCSPX-|ya29\.)[\w-]{20,}/ },
  { kind: 'Anthropic API key', pattern: /sk-ant-[\w-]{20,}/ },
  { kind: 'OpenAI-style API key', pattern: /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,}[\w-]*)/ },
  { kind: 'Stripe key', pattern: /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/ },
  { kind: 'npm token', pattern: /npm_[A-Za-z0-9]{30,}/ },
  { kind: 'PyPI token', pattern: /pypi-AgE[\w-]{30,}/ },
  { kind: 'Docker token', pattern: /dckr_pat_[\w-]{20,}/ },
  { kind: 'Hugging Face token', pattern: /hf_[A-Za-z0-9]{30,}/ },
  { kind: 'Notion token', pattern: /ntn_[A-Za-z0-9]{30,}|secret_[A-Za-z0-9]{40,}/ },
  { kind: 'Linear key', pattern: /lin_(?:api|oauth)_[A-Za-z0-9]{30,}/ },
  { kind: 'Atlassian token', pattern: /ATATT3[\w=-]{30,}/ },
  { kind: 'Sentry token', pattern: /sntry[su]_[\w+/=]{30,}/ },
  { kind: 'Supabase token', pattern: /sbp_[a-f0-9]{30,}|sb_secret_[\w-]{20,}/ },
  { kind: 'Figma token', pattern: /figd_[\w-]{30,}/ },
  { kind: 'SendGrid key', pattern: /SG\.[\w-]{16,}\.[\w-]{16,}/ },
  { kind: 'Shopify token', pattern: /shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}/ },
  { kind: 'DigitalOcean token', pattern: /do[opr]_v1_[a-f0-9]{64}/ },
  { kind: 'Databricks token', pattern: /dapi[a-f0-9]{32}/ },
  { kind: 'Grafana token', pattern: /gl(?:sa|c)_[\w+/=]{30,}/ },
  { kind: 'Vault token', pattern: /hv[sb]\.[\w-]{24,}/ },
  { kind: 'Tavily key', pattern: /tvly-(?:dev-|prod-)?[A-Za-z0-9]{20,}/ },
  { kind: 'Firecrawl key', pattern: /fc-[a-f0-9]{32}/ },
  { kind: 'JSON Web Token', pattern: /eyJ[\w-]{8,2000}\.eyJ[\w-]{4,}\.[\w-]*/ },
];

const ANY_TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{2}))(?:${TOKEN_FORMATS.map(({ pattern }) => `(${pattern.source})`).join('|')})`,
  'g',
);

export interface TokenMatch {
  start: number;
  end: number;
  kind: string;
}

/** Every stretch of text in a known format, placeholders such as `ghp_xxxx…` included. */
export function matchTokens(text: string): TokenMatch[] {
  return [...text.matchAll(ANY_TOKEN)].flatMap((match) =>
    TOKEN_FORMATS.filter((_, position) => match[position + 1] !== undefined).map(({ kind }) => ({
      start: match.index,
      end: match.index + match[0].length,
      kind,
    })),
  );
}
