// Times full audits through the command, or with --servers runs published ones. Needs the configured npm registry.
// --varied audits ten more with every suite. Words after either flag pick servers by a part of their name@version.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { atLeast } from '@/lib/audit/model/severity';
import { printHeader, printMachine, printRow } from './figures';
import { audit, picked, PUBLISHED, TIMED, VARIED, verdictCells, type Reported, type Server } from './published-servers';

const cache = { XDG_CACHE_HOME: mkdtempSync(path.join(tmpdir(), 'gatehouse-bench-')) };

function depths({ behaviour, checks }: Reported): string {
  if (!behaviour) {
    process.exitCode = 1;
    return `not run: ${checks.find(({ suite }) => suite === 'runtime')?.reason?.split('\n')[0]}`;
  }
  const count = (depth: string): number => behaviour.tools.filter((tool) => tool.depth === depth).length;
  return ['probed', 'partial', 'not-tested'].map(count).join(' / ');
}

async function timeAudits(): Promise<void> {
  printHeader('Server', 'Probed / partly / not', 'Calls', 'With install', 'Installed', 'Again within a day');
  for (const server of TIMED) {
    const first = await audit(server, cache);
    const installed = await audit(server, cache, '--retest');
    const again = await audit(server, cache);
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

async function runPublished(servers: Server[]): Promise<void> {
  printHeader(
    'Server',
    'Probed / partly / not',
    'Calls',
    'With install',
    'High and critical findings',
    'Published flaw',
  );
  for (const server of servers) {
    const report = await audit(server, cache, '--suite', 'runtime');
    printRow(server.target, depths(report), report.behaviour?.calls, report.seconds, ...verdictCells(server, report));
  }
}

async function runVaried(servers: Server[]): Promise<void> {
  printHeader('Server', 'Probed / partly / not', 'With install', 'Findings of medium and above');
  for (const server of servers) {
    const report = await audit(server, cache);
    const rules = report.findings.flatMap(({ rule, severity }) => (atLeast(severity, 'medium') ? rule : []));
    const found = [...new Set(rules)].map((rule) => `${rules.filter((one) => one === rule).length} × ${rule}`);
    printRow(server.target, report.behaviour ? depths(report) : report.status, report.seconds, found.join(', '));
  }
}

try {
  const [mode, ...picks] = process.argv.slice(2);
  printMachine();
  const servers = picked(mode === '--varied' ? VARIED : PUBLISHED, picks);
  if (mode === undefined) await timeAudits();
  else if (mode === '--servers' && servers.length > 0) await runPublished(servers);
  else if (mode === '--varied' && servers.length > 0) await runVaried(servers);
  else throw new Error('Give no argument, or --servers or --varied and optionally parts of the names of its servers.');
} finally {
  rmSync(cache.XDG_CACHE_HOME, { recursive: true, force: true });
}
