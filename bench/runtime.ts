// Times full audits through the command, or with --servers runs published ones. Needs the configured npm registry.
// Words after --servers pick servers by a part of their name@version.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  audit,
  picked,
  printHeader,
  printMachine,
  printRow,
  PUBLISHED,
  TIMED,
  verdictCells,
  type Reported,
  type Server,
} from './published-servers';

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

try {
  const [mode, ...picks] = process.argv.slice(2);
  printMachine();
  const servers = picked(PUBLISHED, picks);
  if (mode === undefined) await timeAudits();
  else if (mode === '--servers' && servers.length > 0) await runPublished(servers);
  else throw new Error('Give no argument, or --servers and optionally parts of the names of its servers.');
} finally {
  rmSync(cache.XDG_CACHE_HOME, { recursive: true, force: true });
}
