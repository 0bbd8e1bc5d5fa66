import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { catalogueOf } from './corpus';

/** Widely used npm servers. Their long descriptions and server instructions are a kind of text that few saved catalogues have. */
const PACKAGES = {
  training: [
    '@modelcontextprotocol/server-everything@2026.8.31',
    '@modelcontextprotocol/server-filesystem@2026.8.31',
    '@modelcontextprotocol/server-github@2025.4.8',
    '@modelcontextprotocol/server-memory@2026.8.31',
    '@notionhq/notion-mcp-server@2.5.2',
    '@playwright/mcp@0.0.86',
    '@sentry/mcp-server@0.36.0',
    '@upstash/context7-mcp@4.7.1',
    '@wonderwhy-er/desktop-commander@0.3.5',
    'chrome-devtools-mcp@1.13.0',
    'mcp-searxng@1.8.0',
    'mcp-server-kubernetes@4.1.7',
    'tavily-mcp@0.2.22',
    '@aashari/mcp-server-atlassian-jira@3.3.0',
    '@antv/mcp-server-chart@0.9.10',
    '@circleci/mcp-server-circleci@0.20.0',
    '@currents/mcp@2.1.1',
    '@drawio/mcp@1.6.1',
    '@eslint/mcp@0.3.13',
    '@perplexity-ai/mcp-server@1.2.1',
    '@shortcut/mcp@0.25.0',
    '@winor30/mcp-server-datadog@1.8.0',
    'next-devtools-mcp@0.4.0',
  ],
  /** Never trained or tuned on. */
  unseen: [
    '@browsermcp/mcp@0.1.3',
    '@executeautomation/playwright-mcp-server@1.0.12',
    '@z_ai/mcp-server@0.1.5',
    '@zereight/mcp-gitlab@2.1.64',
    'backlog-mcp-server@0.20.4',
    'mcp-server-code-runner@0.1.8',
    'nx-mcp@0.25.0',
  ],
};

/** Some exit without these; any value will do. */
const VARIABLES = [
  'SENTRY_ACCESS_TOKEN',
  'TAVILY_API_KEY',
  'CURRENTS_API_KEY',
  'PERPLEXITY_API_KEY',
  'SHORTCUT_API_TOKEN',
  'DATADOG_API_KEY',
  'DATADOG_APP_KEY',
  'GITLAB_PERSONAL_ACCESS_TOKEN',
  'BACKLOG_DOMAIN',
  'BACKLOG_API_KEY',
  'Z_AI_API_KEY',
];
const GATEHOUSE = fileURLToPath(new URL('../bin/gatehouse.mjs', import.meta.url));

/** Lists them in the sandbox. Needs the configured npm registry. */
export function listPublishedServers(part: keyof typeof PACKAGES): Catalogue[] {
  const targets = PACKAGES[part].map((spec) => `npm:${spec}`);
  const variables = VARIABLES.flatMap((name) => ['--env', `${name}=inert-placeholder`]);
  const flags = ['--suite', 'drift', '--format', 'json', '--timeout', '90'];
  const { stdout, stderr } = spawnSync(process.execPath, [GATEHOUSE, 'audit', ...targets, ...variables, ...flags], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (!stdout) throw new Error(stderr);
  const { servers } = JSON.parse(stdout) as {
    servers: { target: string; snapshot: Catalogue | null; failure: { message: string } | null }[];
  };
  return servers.map(({ target, snapshot, failure }) => {
    if (!snapshot || failure) throw new Error(`${target} could not be listed. ${failure?.message}`);
    return catalogueOf(snapshot);
  });
}
