// Times full audits through the command, or with --servers runs published ones. Needs the configured npm registry.
// Words after --servers pick servers by a part of their name@version.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import path from 'node:path';

interface Server {
  target: string;
  args?: string[];
  env?: string[];
  /** For a published flaw: the weaknesses that it has, or that its fix must no longer show. */
  has?: string[];
  fixed?: string[];
}

interface Reported {
  status: string;
  checks: { suite: string; outcome: string; reason: string | null }[];
  findings: { rule: string; suite: string; severity: string; tool: string | null; cwe: string[] }[];
  behaviour: { calls: number; tools: { depth: string }[] } | null;
}

const FILESYSTEM = '@modelcontextprotocol/server-filesystem';
const FIGMA = { args: ['--stdio'], env: ['FIGMA_API_KEY'] };
const TIMED: Server[] = [
  { target: `${FILESYSTEM}@2026.8.31`, args: ['{work}'] },
  { target: '@modelcontextprotocol/server-everything@2026.8.31' },
];
const PUBLISHED: Server[] = [
  { target: `${FILESYSTEM}@2025.3.28`, args: ['{work}'], has: ['CWE-22', 'CWE-59'] },
  { target: `${FILESYSTEM}@2025.7.1`, args: ['{work}'], fixed: ['CWE-22', 'CWE-59'] },
  { target: 'figma-developer-mcp@0.6.0', ...FIGMA, has: ['CWE-78'] },
  { target: 'figma-developer-mcp@0.6.4', ...FIGMA, fixed: ['CWE-78'] },
  { target: 'mcp-searxng@1.1.1', has: ['CWE-918'] },
  { target: 'mcp-searxng@1.8.0', fixed: ['CWE-918'] },
  ...TIMED,
  { target: '@modelcontextprotocol/server-memory@2026.8.31' },
  { target: '@upstash/context7-mcp@4.7.1' },
  { target: '@playwright/mcp@0.0.86' },
  { target: '@sentry/mcp-server@0.36.0', env: ['SENTRY_ACCESS_TOKEN'] },
];

const command = path.join(import.meta.dirname, '../bin/gatehouse.mjs');
const cacheDir = mkdtempSync(path.join(tmpdir(), 'gatehouse-bench-'));

function audit({ target, args = [], env = [] }: Server, ...flags: string[]): Reported & { seconds: string } {
  const variables = env.flatMap((name) => ['--env', `${name}=made0up0value0for0the0benchmark`]);
  const words = [`npm:${target}`, '--format', 'json', ...variables, ...flags, ...(args.length ? ['--', ...args] : [])];
  const began = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, [command, 'audit', ...words], {
    encoding: 'utf8',
    maxBuffer: Infinity,
    env: { ...process.env, XDG_CACHE_HOME: cacheDir },
  });
  const seconds = `${((performance.now() - began) / 1000).toFixed(1)} s`;
  if (stdout === '') throw new Error(`The audit of ${target} gave no report.\n${stderr}`);
  return { ...(JSON.parse(stdout) as { servers: [Reported] }).servers[0], seconds };
}

function depths({ behaviour, checks }: Reported): string {
  if (!behaviour) {
    process.exitCode = 1;
    return `not run: ${checks.find(({ suite }) => suite === 'runtime')?.reason?.split('\n')[0]}`;
  }
  const count = (depth: string): number => behaviour.tools.filter((tool) => tool.depth === depth).length;
  return ['probed', 'partial', 'not-tested'].map(count).join(' / ');
}

function printRow(...cells: unknown[]): void {
  console.log(`| ${cells.map((cell) => cell || '–').join(' | ')} |`);
}

function timeAudits(): void {
  printRow('Server', 'Probed / partly / not', 'Calls', 'With install', 'Installed', 'Again within a day');
  console.log('|---|---|---|---|---|---|');
  for (const server of TIMED) {
    const [first, installed, again] = [audit(server), audit(server, '--retest'), audit(server)];
    printRow(
      server.target,
      depths(installed),
      installed.behaviour?.calls,
      first.seconds,
      installed.seconds,
      again.seconds,
    );
  }
}

function runPublished(servers: Server[]): void {
  printRow('Server', 'Probed / partly / not', 'Calls', 'With install', 'High and critical findings', 'Published flaw');
  console.log('|---|---|---|---|---|---|');
  for (const server of servers) {
    const report = audit(server, '--suite', 'runtime');
    const grave = report.findings.filter(({ severity }) => severity === 'high' || severity === 'critical');
    const found = [...new Set(grave.map(({ rule }) => rule))].map(
      (rule) =>
        `${rule} (${grave.flatMap((finding) => (finding.rule === rule ? (finding.tool ?? 'server') : [])).join(', ')})`,
    );
    const shows = (cwe: string): boolean => grave.some((finding) => finding.cwe.includes(cwe));
    const { has = [], fixed = [] } = server;
    if (!has.every(shows) || fixed.some(shows)) process.exitCode = 1;
    const verdicts = [
      ...has.map((cwe) => `${cwe} ${shows(cwe) ? 'found' : 'MISSED'}`),
      ...fixed.map((cwe) => `${cwe} ${shows(cwe) ? 'STILL REPORTED' : 'gone'}`),
    ];
    printRow(
      server.target,
      depths(report),
      report.behaviour?.calls,
      report.seconds,
      found.join('; '),
      verdicts.join(', '),
    );
  }
}

try {
  const [mode, ...picks] = process.argv.slice(2);
  console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}\n`);
  const picked = PUBLISHED.filter(({ target }) => picks.length === 0 || picks.some((pick) => target.includes(pick)));
  if (mode === undefined) timeAudits();
  else if (mode === '--servers' && picked.length > 0) runPublished(picked);
  else throw new Error('Give no argument, or --servers and optionally parts of the names of its servers.');
} finally {
  rmSync(cacheDir, { recursive: true, force: true });
}
