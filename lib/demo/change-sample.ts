import type { z } from 'zod';
import type { Actor } from '@/lib/access/permissions';
import { storeCredential } from '@/lib/inventory/credentials';
import { lockServer, revisionsOf, settingsOf, type LoadedServer } from '@/lib/inventory/load-server';
import { isAudited } from '@/lib/inventory/stages';
import { found } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork, type Work } from '@/lib/trail/work';
import { auditKey, KEY_HEADER, sampleUrl } from './samples/access';
import { SAMPLES, type Quirk, type SampleName } from './samples/fleet';
import type { faultChangeSchema } from './schemas';
import { readDemoState, writeDemoState, type SampleState } from './state';

/** Stores the key for audits, as its owner would after a rotation, or as an import would that found it in the clear. */
async function storeKey(work: Work, server: LoadedServer, url: string, key: string, leaked: boolean): Promise<void> {
  const exposure = leaked ? { location: 'header' as const, name: KEY_HEADER, kind: 'token or key' } : undefined;
  for (const revision of revisionsOf(server).filter(({ target }) => target === url)) {
    const slot = { location: 'headers' as const, name: KEY_HEADER };
    await storeCredential(work.tx, revision, settingsOf(revision).source, slot, key, exposure);
    work.record('credential.changed', server.id, { revision: revision.number, name: KEY_HEADER, stored: true });
  }
}

/** Gives a sample server these quirks, or takes them away, and queues its audit. Returns its record's id if it changed. */
export async function changeSample(
  work: Work,
  name: SampleName,
  quirks: Quirk[],
  present: boolean,
): Promise<string | null> {
  const { tx } = work;
  await takeTurn(tx, 'demo');
  const { port, samples } = await readDemoState(tx);
  const before = found(samples[name], 'sample server');
  const changing = quirks.filter((quirk) => before.quirks.includes(quirk) !== present);
  if (changing.length === 0) return null;

  const server = await lockServer(tx, before.serverId);
  const changesKey = changing.includes('leaked-key');
  const after: SampleState = {
    serverId: server.id,
    quirks: present ? [...before.quirks, ...changing] : before.quirks.filter((quirk) => !changing.includes(quirk)),
    rotations: before.rotations + Number(changesKey && !present),
  };
  await writeDemoState(tx, { port, samples: { ...samples, [name]: after } });
  if (changesKey) await storeKey(work, server, sampleUrl(port, name), auditKey(name, after.rotations), present);
  for (const { id } of isAudited(server.stage) ? revisionsOf(server) : []) await auditAfresh(work, id);
  return server.id;
}

/** Open to every role, since whoever does it plays the servers' vendor. No finding is touched: the audits decide. */
export async function changeFaults(
  actor: Actor,
  { samples, present }: z.output<typeof faultChangeSchema>,
): Promise<void> {
  for (const name of samples) {
    await doWork(actor, async (work) => {
      const serverId = await changeSample(work, name, SAMPLES[name].fault?.quirks ?? [], present);
      if (serverId) work.record('sample.changed', serverId, { faulty: present });
    });
  }
}
