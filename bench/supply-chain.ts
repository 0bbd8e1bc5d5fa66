// Times the suites that read a package without running it, on generated packages from a loopback registry.
// With --servers it runs them on published servers, from the configured npm registry; more words pick among those.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { commitAll, git, serveRepository } from '@/test/fixtures/git-host';
import { startNpmRegistry } from '@/test/fixtures/npm-registry';
import { printHeader, printMachine, printRow } from './figures';
import { generatedPackage } from './generated-package';
import { audit, FIGMA_PAIR, ORDINARY, picked, verdictCells, type Server } from './published-servers';

const SUITES = ['provenance', 'dependencies', 'secrets', 'source', 'container'].flatMap((name) => ['--suite', name]);
const MEGABYTES = [1, 5, 10];
const SECONDS_AT_5_MB = 10;
/** How much dearer a megabyte may be from 5 to 10 than from 1 to 5, allowing for noise. */
const GROWTH = 1.5;
const SERVERS = [
  ...FIGMA_PAIR,
  ...ORDINARY,
  { target: '@supabase/mcp-server-supabase@0.13.0', env: ['SUPABASE_ACCESS_TOKEN'] },
];

const scratch = mkdtempSync(path.join(tmpdir(), 'gatehouse-bench-'));

function fail(why: string): void {
  console.error(why);
  process.exitCode = 1;
}

function commitTagged(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  git(folder, 'tag', 'v1.0.0', commitAll(folder));
}

async function timeSize(megabytes: number): Promise<number> {
  const name = `generated-server-${megabytes}`;
  const folder = path.join(scratch, name);
  const [registry, host] = await Promise.all([startNpmRegistry(), serveRepository(folder)]);
  try {
    const { source, published } = generatedPackage(megabytes * 1e6);
    const manifest = { type: 'module', bin: 'dist/server.js', license: 'MIT', repository: `${host.origin}/notes.git` };
    commitTagged(folder, { ...source, 'package.json': JSON.stringify({ name, ...manifest }) });
    registry.publishPackage({
      name,
      version: '1.0.0',
      manifest: { ...manifest, bin: { [name]: manifest.bin } },
      files: published,
    });
    const settings = {
      XDG_CACHE_HOME: path.join(scratch, `cache-${megabytes}`),
      GATEHOUSE_SOURCES_OFF: 'osv,sigstore,github,scorecard',
      npm_config_registry: registry.url,
    };
    const cold = await audit({ target: `${name}@1.0.0` }, settings, ...SUITES);
    const cached = await audit({ target: `${name}@1.0.0` }, settings, ...SUITES);
    const size = Object.values(published).reduce((sum, text) => sum + text.length, 0) / 1e6;
    printRow(`${size.toFixed(1)} MB`, Object.keys(published).length, cold.seconds, cached.seconds, cold.status);
    // A fast audit that left work undone proves nothing.
    const undone = cold.checks.filter(
      ({ rule, suite, outcome }) =>
        (['source', 'secrets'].includes(suite) || rule === 'provenance.source-match') &&
        ['skipped', 'error'].includes(outcome),
    );
    for (const { rule, reason } of undone) fail(`${rule} did not finish: ${reason}`);
    const [grave] = verdictCells({ target: name }, cold);
    if (grave) fail(`A harmless package got ${grave.slice(0, 300)}.`);
    return cold.elapsed;
  } finally {
    await Promise.all([registry.close(), host.close()]);
  }
}

async function timeSizes(): Promise<void> {
  printHeader('Unpacked', 'Files', 'Cold', 'Cached', 'Status');
  const times: number[] = [];
  for (const megabytes of MEGABYTES) times.push(await timeSize(megabytes));
  const [one = 0, five = 0, ten = 0] = times;
  const [early, late] = [(five - one) / 4, (ten - five) / 5];
  console.log(`\nEach further MB, cold: ${early.toFixed(2)} s from 1 to 5 MB, ${late.toFixed(2)} s from 5 to 10 MB.`);
  if (five > SECONDS_AT_5_MB) fail(`5 MB took more than ${SECONDS_AT_5_MB} s.`);
  if (late > early * GROWTH) fail('The time grows faster than the size.');
}

async function runPublished(servers: Server[]): Promise<void> {
  printHeader('Server', 'Status', 'Cold', 'High and critical findings', 'Published flaw');
  for (const server of servers) {
    const isPair = FIGMA_PAIR.includes(server);
    const cache = { XDG_CACHE_HOME: mkdtempSync(path.join(scratch, 'cache-')) };
    const report = await audit(server, cache, ...(isPair ? ['--suite', 'source'] : SUITES));
    const [grave, flaw] = verdictCells(server, report);
    printRow(server.target, report.status, report.seconds, grave, flaw);
    if (grave && !isPair) process.exitCode = 1;
  }
}

try {
  const [mode, ...picks] = process.argv.slice(2);
  printMachine();
  const servers = picked(SERVERS, picks);
  if (mode === undefined) await timeSizes();
  else if (mode === '--servers' && servers.length > 0) await runPublished(servers);
  else throw new Error('Give no argument, or --servers and optionally parts of the names of its servers.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
