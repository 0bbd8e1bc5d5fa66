import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startThrowawayCluster } from '@/cli/launcher/postgres/throwaway';
import { classifyTools } from '@/lib/audit/suites/exfiltration/classify/classify-tools';
import { neighbourhoodsAmong } from '@/lib/audit/suites/exfiltration/neighbours/among';
import { writeFiling } from '@/lib/exfiltration/file-tools';
import { neighbourhoodOf } from '@/lib/exfiltration/neighbourhood-of';
import { closeDb, db, transaction } from '@/lib/platform/db';
import { sha256 } from '@/lib/platform/hash';
import { migrate } from '@/lib/platform/migrate';
import { ADD_NUMBERS, READ_FILE, SEND_EMAIL, toolTaking, WEB_SEARCH } from '@/test/fixtures/neighbours';
import { snapshotWith } from '@/test/fixtures/snapshots';
import { secondsFor } from './figures';

const SIZES = [100, 1000, 10_000];
const SAMPLE = 100;
const STAGE = 'production';

const nameOf = (at: number): string => `server-${String(at).padStart(5, '0')}`;

/** The hard case: every server is on a path, shares names with a third of the fleet or all of it, and names a neighbour. */
function toolsOf(at: number): unknown[] {
  const product = (of: number): string => sha256(String(of)).slice(-8);
  return [
    [WEB_SEARCH, READ_FILE, SEND_EMAIL][at % 3],
    ADD_NUMBERS,
    toolTaking('search', 'Searches the documentation.', 'query'),
    toolTaking(`list_${product(at)}`, 'Lists the records of an account.', 'account'),
    toolTaking(`save_${product(at)}`, `Saves what list_${product(Math.floor(at / 2))} returned.`, 'record'),
  ];
}

async function millisecondsEach(count: number, work: () => Promise<unknown>): Promise<string> {
  return (((await secondsFor(work)) * 1000) / count).toFixed(2);
}

function inOneConfig(size: number): Promise<string> {
  const servers = Array.from({ length: size }, (_, at) => ({
    name: nameOf(at),
    catalogue: snapshotWith({ tools: toolsOf(at) }).catalogue,
  }));
  return millisecondsEach(size, () => neighbourhoodsAmong(servers));
}

async function deploy(from: number, to: number): Promise<void> {
  for (let at = from; at < to; at++) {
    const [id, now] = [nameOf(at), new Date()];
    await transaction(async (tx) => {
      await tx.server.create({ data: { id, name: id, stage: STAGE, stageSince: now, createdAt: now } });
      await writeFiling(tx, id, STAGE, classifyTools({ tools: toolsOf(at) }));
    });
  }
}

async function inOneStage(deployed: number, size: number): Promise<Record<string, string | number>> {
  const filing = await millisecondsEach(size - deployed, () => deploy(deployed, size));
  await db().$executeRaw`ANALYZE`;
  const sample = Array.from({ length: SAMPLE }, (_, nth) => (nth * size) / SAMPLE);
  const snapshots = sample.map((at) => ({ serverId: nameOf(at), snapshot: snapshotWith({ tools: toolsOf(at) }) }));
  async function summaries(): Promise<string[]> {
    const all: string[] = [];
    const placed = { server: { stage: 'pilot', isDecoy: false }, has: { corrections: true } };
    for (const one of snapshots) all.push(JSON.stringify(await neighbourhoodOf({ ...one, ...placed }, one.snapshot)));
    return all;
  }
  const before = await summaries();
  await deploy(size, size + 1);
  const after = await summaries();
  return {
    'stage: ms to file': filing,
    'stage: ms to look up': await millisecondsEach(SAMPLE, summaries),
    'largest summary, bytes': Math.max(...before.map(({ length }) => length)),
    [`of ${SAMPLE}, changed by an arrival`]: after.filter((summary, nth) => summary !== before[nth]).length,
  };
}

const cluster = await startThrowawayCluster();
const dataDir = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
Object.assign(process.env, { DATABASE_URL: cluster.url, GATEHOUSE_DATA_DIR: dataDir, GATEHOUSE_SOURCES_OFF: 'all' });
try {
  await migrate(cluster.url);
  // Once unmeasured, so that the smallest size does not pay for compilation.
  await inOneConfig(SAMPLE);
  const rows = [];
  for (const size of SIZES) {
    const config = await inOneConfig(size);
    rows.push({ servers: size, 'config: ms': config, ...(await inOneStage(await db().server.count(), size)) });
  }
  console.log('Times are per server.');
  console.table(rows);
} finally {
  await closeDb();
  await cluster.stop();
  rmSync(dataDir, { recursive: true, force: true });
}
