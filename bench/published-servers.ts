// The published servers that the benchmarks audit, and how they run the command.
import { execFile } from 'node:child_process';
import path from 'node:path';
import type { Severity } from '@/lib/audit/model/severity';

export interface Server {
  target: string;
  args?: string[];
  /** Names that get a made-up value, or whole settings. */
  env?: string[];
  /** For a published flaw: the weaknesses that it has, or that its fix must no longer show. */
  has?: string[];
  fixed?: string[];
}

export interface Reported {
  status: string;
  checks: { rule: string; suite: string; outcome: string; reason: string | null }[];
  findings: { rule: string; suite: string; severity: Severity; tool: string | null; cwe: string[] }[];
  behaviour: { calls: number; tools: { depth: string }[] } | null;
  elapsed: number;
  seconds: string;
}

const FILESYSTEM = '@modelcontextprotocol/server-filesystem';
const FIGMA = { args: ['--stdio'], env: ['FIGMA_API_KEY'] };
export const TIMED: Server[] = [
  { target: `${FILESYSTEM}@2026.8.31`, args: ['{work}'] },
  { target: '@modelcontextprotocol/server-everything@2026.8.31' },
];
export const FIGMA_PAIR: Server[] = [
  { target: 'figma-developer-mcp@0.6.0', ...FIGMA, has: ['CWE-78'] },
  { target: 'figma-developer-mcp@0.6.4', ...FIGMA, fixed: ['CWE-78'] },
];
export const ORDINARY: Server[] = [
  ...TIMED,
  { target: '@modelcontextprotocol/server-memory@2026.8.31' },
  { target: '@upstash/context7-mcp@4.7.1' },
  { target: '@playwright/mcp@0.0.86' },
  { target: '@sentry/mcp-server@0.36.0', env: ['SENTRY_ACCESS_TOKEN'] },
];
/** Picked for variety, to read whole reports for false alarms. Some cannot be listed without a network or on Node 20. */
export const VARIED: Server[] = [
  { target: '@cyanheads/git-mcp-server@2.15.3' },
  { target: '@mapbox/mcp-server@0.14.0', env: ['MAPBOX_ACCESS_TOKEN=pk.eyJ1IjoibWFkZXVwIn0.madeup0value0123'] },
  { target: 'airtable-mcp-server@1.14.0', env: ['AIRTABLE_API_KEY'] },
  { target: '@launchdarkly/mcp-server@0.6.2', args: ['start', '--api-key', '{secret:API_KEY}'] },
  { target: '@line/line-bot-mcp-server@0.5.0', env: ['CHANNEL_ACCESS_TOKEN'] },
  { target: '@mastra/mcp-docs-server@1.2.27' },
  { target: '@benborla29/mcp-server-mysql@2.0.9', env: ['MYSQL_HOST=db.example.test', 'MYSQL_PASS'] },
  { target: '@sveltejs/mcp@0.1.26' },
  { target: '@bytebase/dbhub@1.4.0', args: ['--demo'] },
  { target: '@doist/todoist-ai@9.0.0', env: ['TODOIST_API_KEY'] },
];
export const PUBLISHED: Server[] = [
  { target: `${FILESYSTEM}@2025.3.28`, args: ['{work}'], has: ['CWE-22', 'CWE-59'] },
  { target: `${FILESYSTEM}@2025.7.1`, args: ['{work}'], fixed: ['CWE-22', 'CWE-59'] },
  ...FIGMA_PAIR,
  { target: 'mcp-searxng@1.1.1', has: ['CWE-918'] },
  { target: 'mcp-searxng@1.8.0', fixed: ['CWE-918'] },
  ...ORDINARY,
];

const command = path.join(import.meta.dirname, '../bin/gatehouse.mjs');

/** Audits through the command. No outside source is asked unless `settings` turns it on. */
export function audit(
  { target, args = [], env = [] }: Server,
  settings: { XDG_CACHE_HOME: string } & Record<string, string>,
  ...flags: string[]
): Promise<Reported> {
  const variables = env.flatMap((name) => [
    '--env',
    name.includes('=') ? name : `${name}=made0up0value0for0the0benchmark`,
  ]);
  const words = [`npm:${target}`, '--format', 'json', ...variables, ...flags, ...(args.length ? ['--', ...args] : [])];
  const options = { maxBuffer: Infinity, env: { ...process.env, GATEHOUSE_SOURCES_OFF: 'all', ...settings } };
  const began = performance.now();
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [command, 'audit', ...words], options, (_exit, stdout, stderr) => {
      const elapsed = (performance.now() - began) / 1000;
      if (stdout === '') return reject(new Error(`The audit of ${target} gave no report.\n${stderr}`));
      const [server] = (JSON.parse(stdout) as { servers: [Reported] }).servers;
      resolve({ ...server, elapsed, seconds: `${elapsed.toFixed(1)} s` });
    });
  });
}

export function picked(servers: Server[], picks: string[]): Server[] {
  return servers.filter(({ target }) => picks.length === 0 || picks.some((pick) => target.includes(pick)));
}

/** The cells for a report's high and critical findings and its published flaw. A wrong verdict fails the run. */
export function verdictCells({ has = [], fixed = [] }: Server, { findings }: Reported): [string, string] {
  const grave = findings.filter(({ severity }) => severity === 'high' || severity === 'critical');
  const found = [...new Set(grave.map(({ rule }) => rule))].map(
    (rule) =>
      `${rule} (${grave.flatMap((finding) => (finding.rule === rule ? (finding.tool ?? 'server') : [])).join(', ')})`,
  );
  const shows = (cwe: string): boolean => grave.some((finding) => finding.cwe.includes(cwe));
  if (!has.every(shows) || fixed.some(shows)) process.exitCode = 1;
  const verdicts = [
    ...has.map((cwe) => `${cwe} ${shows(cwe) ? 'found' : 'MISSED'}`),
    ...fixed.map((cwe) => `${cwe} ${shows(cwe) ? 'STILL REPORTED' : 'gone'}`),
  ];
  return [found.join('; '), verdicts.join(', ')];
}
