import { dataPath, readDataFile, writeDataFile } from '@/lib/platform/data-file';
import { db } from '@/lib/platform/db';
import type { PublicKey } from '@/lib/platform/signature';
import { checkpointOf, checkpointText, isGenuine, parseCheckpoint } from './checkpoint';
import type { Checkpoint } from './schemas';

/** Out of the database's reach, so it shows a tail that was removed together with its checkpoints. */
export const CHECKPOINT_FILE = 'trail-checkpoint.json';

export async function resumptions(key: PublicKey | null): Promise<Checkpoint[]> {
  const rows = await db().trailCheckpoint.findMany({ where: { resumed: true }, orderBy: { id: 'desc' }, take: 20 });
  return rows.map(checkpointOf).filter((checkpoint) => isGenuine(checkpoint, key));
}

/** The data folder's checkpoint, unless an operator has since resumed the trail, perhaps on another machine. */
export async function keptCheckpoint(key: PublicKey | null): Promise<Checkpoint | null> {
  const text = await readDataFile(CHECKPOINT_FILE);
  if (text === null) return null;
  const kept = parseCheckpoint(text, dataPath(CHECKPOINT_FILE));
  const latest = await latestCheckpoint();
  // The usual case, which spares a search for resumptions.
  if (latest?.signature === kept.signature) return kept;
  return (await resumptions(key)).some(({ at }) => at > kept.at) ? null : kept;
}

export async function latestCheckpoint(): Promise<Checkpoint | null> {
  const row = await db().trailCheckpoint.findFirst({ orderBy: { id: 'desc' } });
  return row && checkpointOf(row);
}

export async function keepOutside(checkpoint: Checkpoint): Promise<void> {
  const text = checkpointText(checkpoint);
  if ((await readDataFile(CHECKPOINT_FILE)) !== text) await writeDataFile(CHECKPOINT_FILE, text);
}
