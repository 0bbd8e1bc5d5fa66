import type pg from 'pg';
import { config, configuredKey } from '@/lib/platform/config';
import { db } from '@/lib/platform/db';
import { keyId, keyIdInSql } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { renewKeyFile } from '@/lib/platform/keyring';
import { withConnection } from '@/lib/platform/postgres-connection';
import { writeValue } from '@/lib/settings/stored-values';
import { doWork, type Author } from '@/lib/trail/work';
import { encryptAgain } from './encrypt-again';
import { ENCRYPTED_COLUMNS } from './encrypted-columns';
import { keyStatus, missingKeys, valuesUnder, type KeyStatus } from './key-status';
import { storeLastingSecrets } from './lasting-secrets';

export interface Rotation {
  keyId: string;
  moved: number;
  /** Values still under a previous key: damaged, or written while it ran. */
  left: number;
}

const MAX_PASSES = 5;

function refuseIfUnsafe(status: KeyStatus, skipUnreadable: boolean): void {
  if (status.otherSources.length > 0) {
    throw new AppError(
      'conflict',
      `A running portal, worker or gateway could not read the new values: it uses the ${status.otherSources.join(', or the ')}. ` +
        'Stop it, or give it the same GATEHOUSE_KEY as this command.',
    );
  }
  const missing = missingKeys(status);
  if (missing.length > 0 && !skipUnreadable) {
    throw new AppError(
      'conflict',
      `Some values are encrypted with a key that is not here (${missing.join(', ')}). ` +
        'Add it to GATEHOUSE_PREVIOUS_KEYS. If it is lost, pass --skip-unreadable.',
    );
  }
  if (configuredKey() && status.keys.every(({ state }) => state !== 'previous') && !skipUnreadable) {
    throw new AppError(
      'invalid',
      'The key comes from GATEHOUSE_KEY, which only you can change. Put a new key there and the old one in ' +
        'GATEHOUSE_PREVIOUS_KEYS, restart every Gatehouse process, and run this again.',
    );
  }
}

async function moveValues(client: pg.Client): Promise<Omit<Rotation, 'keyId'>> {
  // A value that a crash takes back is still readable, and the closing event's commit flushes them all.
  await client.query('SET synchronous_commit = off');
  let moved = 0;
  for (let pass = 1; ; pass++) {
    for (const column of ENCRYPTED_COLUMNS) moved += await encryptAgain(client, column);
    const left = valuesUnder((await keyStatus()).keys, 'previous');
    if (left === 0 || pass === MAX_PASSES) return { moved, left };
  }
}

/** Puts every stored value under a new key. No step removes a key, so it may be stopped anywhere and run again. */
export function rotateKey(operator: Author, { skipUnreadable = false } = {}): Promise<Rotation & { madeKey: boolean }> {
  return withConnection(config().databaseUrl, async (client) => {
    const { rows } = await client.query(`SELECT pg_try_advisory_lock(hashtext('gatehouse:key-rotation')) AS held`);
    if (!rows[0].held) throw new AppError('conflict', 'Another rotation is running. Wait for it to end.');
    const status = await keyStatus();
    refuseIfUnsafe(status, skipUnreadable);

    // Those under a lost key would never be readable again, so they start afresh.
    await client.query(`DELETE FROM "LastingSecret" WHERE ${keyIdInSql('ciphertext')} = ANY($1)`, [
      missingKeys(status),
    ]);
    await storeLastingSecrets(db());
    const madeKey = !configuredKey() && !status.unfinished;
    if (madeKey) renewKeyFile();
    await doWork(operator, async ({ record }) => record('key.rotation-started', null, { keyId: keyId() }));

    const rotation = { keyId: keyId(), ...(await moveValues(client)) };
    await doWork(operator, async ({ tx, record }) => {
      if (rotation.left === 0 || skipUnreadable) await writeValue(tx, 'rotated-to-key', rotation.keyId);
      record('key.rotated', null, rotation);
    });
    return { ...rotation, madeKey };
  });
}
