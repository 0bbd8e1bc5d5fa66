import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_ACCOUNTS, DEMO_PASSWORD } from '@/lib/demo/accounts';
import { DEMO_FILE } from '@/lib/demo/marker';
import { writeDataFile } from '@/lib/platform/data-file';
import { AppError } from '@/lib/platform/errors';
import { withConnection } from '@/lib/platform/postgres-connection';
import type { Defer } from '../lifetime';
import { say, showProgress } from '../terminal';

const UNFINISHED = 'This folder holds the Gatehouse demo. Its history is not complete yet.\n';
const READY = 'This folder holds the Gatehouse demo, and only sample data. Delete the folder to start afresh.\n';

/** Marks a new folder before anything else is put in it. True if its history has yet to be played to the end. */
export function claimDemoFolder(folder: string): boolean {
  const marker = join(folder, DEMO_FILE);
  if (!existsSync(marker)) writeFileSync(marker, UNFINISHED, { flush: true });
  return readFileSync(marker, 'utf8') === UNFINISHED;
}

/** Removes whatever an interrupted first start left. Half a month cannot be continued, as its clock has moved on. */
export async function emptyDatabase(url: string): Promise<void> {
  const maintenance = Object.assign(new URL(url), { pathname: '/postgres' }).href;
  await withConnection(maintenance, async (client) => {
    await client.query('DROP DATABASE gatehouse WITH (FORCE)');
    await client.query('CREATE DATABASE gatehouse');
  });
}

async function holdsSampleData(): Promise<boolean> {
  const [{ db }, { findDemoState }] = await Promise.all([import('@/lib/platform/db'), import('@/lib/demo/state')]);
  return (await findDemoState(db())) !== null;
}

/** A backup of the demo may have been restored into a real installation. */
export async function refuseSampleData(): Promise<void> {
  if (!(await holdsSampleData())) return;
  throw new AppError(
    'conflict',
    'This database holds the demo’s sample data, whose sign-ins are public. Use a new one, or restore a real backup with --force.',
  );
}

/** Returns how to stop. */
async function startSamples(folder: string, isNew: boolean): Promise<() => void> {
  if (!isNew && !(await holdsSampleData())) {
    const fix = `If a real backup was restored here, delete ${join(folder, DEMO_FILE)} and start without --demo`;
    throw new AppError('conflict', `The database in ${folder} is not the demo’s. ${fix}; otherwise delete the folder.`);
  }
  const [{ serveSamples }, { recordPortalAddress }] = await Promise.all([
    import('@/lib/demo/samples/serve-samples'),
    import('@/lib/settings/portal-address'),
  ]);
  await recordPortalAddress();
  return serveSamples();
}

async function playMonth(signal: AbortSignal): Promise<void> {
  const { playHistory } = await import('@/lib/demo/history/play-history');
  signal.throwIfAborted();
  say('Auditing the sample servers through a month of history…');
  await playHistory((day, of) => showProgress('day', day, of), signal);
  await writeDataFile(DEMO_FILE, READY);
}

/** Serves the sample servers, and plays their history in a new demo. */
export function runDemo(folder: string, isNew: boolean, defer: Defer): Promise<void> {
  const stopping = new AbortController();
  const serving = startSamples(folder, isNew);
  const ready = serving.then(() => (isNew ? playMonth(stopping.signal) : undefined));
  // A stop waits for the step in hand, which would otherwise connect again just as the database goes.
  defer(async () => {
    stopping.abort();
    const [samples] = await Promise.allSettled([serving, ready]);
    if (samples.status === 'fulfilled') samples.value();
  });
  return ready;
}

export function demoInvitation(folder: string): string[] {
  return [
    '',
    'This is the demo, and all in it is sample data. Choose a role on the sign-in page, or use:',
    ...DEMO_ACCOUNTS.map(({ email }) => `  ${email}`),
    `with the password ${DEMO_PASSWORD}`,
    '',
    `What you do is kept. To start afresh, stop it and delete ${folder}`,
  ];
}
