// Times `npm start` in a fresh clone of the last commit, from the command to the printed address.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { freePort } from '@/cli/launcher/ports';
import { npmStart } from '@/test/launcher/launch';
import { median, printMachine } from './figures';

const WARM_STARTS = 5;
const folder = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const clone = join(folder, 'gatehouse');

async function secondsToStart(): Promise<number> {
  const port = await freePort();
  const began = performance.now();
  const gatehouse = npmStart(port, join(folder, 'data'), { checkout: clone });
  const interrupt = (): boolean => gatehouse.npm.kill();
  process.once('SIGINT', interrupt);
  await gatehouse.ready;
  const seconds = (performance.now() - began) / 1000;
  gatehouse.npm.kill();
  await gatehouse.ended;
  process.off('SIGINT', interrupt);
  return seconds;
}

try {
  execFileSync('git', ['clone', '--quiet', CHECKOUT, clone]);
  printMachine();
  console.log(`cold: ${(await secondsToStart()).toFixed(1)} s (npm ci from npm's cache as it is, build, new database)`);
  const warm: number[] = [];
  while (warm.length < WARM_STARTS) warm.push(await secondsToStart());
  console.log(`warm: ${median(warm).toFixed(1)} s (median of ${warm.map((one) => one.toFixed(1)).join(', ')})`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
