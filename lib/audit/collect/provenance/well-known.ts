const within = (prefix: string, names: string): string[] => names.split(' ').map((name) => prefix + name);

/** Names that are worth imitating. Being listed says nothing of a package's safety. */
export const WELL_KNOWN: Record<'npm' | 'pypi', string[]> = {
  npm: [
    ...within('@modelcontextprotocol/', 'sdk inspector'),
    ...within('@modelcontextprotocol/server-', 'brave-search everything filesystem gdrive github gitlab google-maps'),
    ...within('@modelcontextprotocol/server-', 'memory postgres puppeteer redis sequential-thinking slack'),
    ...['@apify/actors-mcp-server', '@azure/mcp', '@azure-devops/mcp', '@brave/brave-search-mcp-server'],
    ...[
      '@browserbasehq/mcp-server-browserbase',
      '@cloudflare/mcp-server-cloudflare',
      '@elastic/mcp-server-elasticsearch',
    ],
    ...['@executeautomation/playwright-mcp-server', '@heroku/mcp-server', '@hubspot/mcp-server', '@netlify/mcp'],
    ...['@neondatabase/mcp-server-neon', '@notionhq/notion-mcp-server', '@paypal/mcp', '@playwright/mcp'],
    ...['@sentry/mcp-server', '@shopify/dev-mcp', '@stripe/mcp', '@supabase/mcp-server-supabase'],
    ...['@upstash/context7-mcp', '@wonderwhy-er/desktop-commander'],
    ...['chrome-devtools-mcp', 'exa-mcp-server', 'fastmcp', 'figma-developer-mcp', 'firecrawl-mcp', 'mcp-remote'],
    ...['mcp-searxng', 'mcp-server-kubernetes', 'mongodb-mcp-server', 'n8n-mcp', 'supergateway', 'tavily-mcp'],
  ],
  pypi: [
    ...within('mcp-server-', 'fetch git motherduck qdrant sentry sqlite time'),
    ...within('awslabs-', 'aws-api-mcp-server aws-documentation-mcp-server core-mcp-server'),
    ...['arxiv-mcp-server', 'blender-mcp', 'chroma-mcp', 'duckduckgo-mcp-server', 'elevenlabs-mcp', 'fastmcp'],
    ...['markitdown-mcp', 'mcp-atlassian', 'mcp-clickhouse', 'mcp-proxy', 'postgres-mcp', 'semgrep-mcp'],
  ],
};
