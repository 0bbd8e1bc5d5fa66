import type pg from 'pg';
import { decrypt, encrypt, keyIdInSql } from '@/lib/platform/encryption';
import { isAppError } from '@/lib/platform/errors';
import { idOfKey, keyring } from '@/lib/platform/keyring';
import type { EncryptedColumn } from './encrypted-columns';

/**
 * Moves a column's values from the previous keys to the current one, and says how many it moved. Each is its own
 * transaction, written only if it is still the value that was read, so no lock is held and no edit is undone.
 */
export async function encryptAgain(
  client: pg.Client,
  { table, column, joined, context }: EncryptedColumn,
): Promise<number> {
  const previous = keyring().slice(1).map(idOfKey);
  const stale = `FROM "${table}" t WHERE ${keyIdInSql(column)} = ANY($1)`;
  let moved = 0;
  for (const { ctid } of (await client.query(`SELECT ctid ${stale}`, [previous])).rows) {
    const select = `SELECT t.*${joined ? `, ${joined}` : ''} ${stale} AND ctid = $2`;
    const [row] = (await client.query(select, [previous, ctid])).rows;
    const fresh = row && underCurrentKey(row[column], context(row as never));
    if (!fresh) continue;
    const update = `UPDATE "${table}" SET "${column}" = $1 WHERE ctid = $2 AND "${column}" = $3`;
    moved += (await client.query(update, [fresh, ctid, row[column]])).rowCount ?? 0;
  }
  return moved;
}

/** Null for a damaged value, which stays as it is and must not hold up the rest. */
function underCurrentKey(sealed: Uint8Array, context: string): Uint8Array | null {
  try {
    return encrypt(decrypt(sealed, context), context);
  } catch (error) {
    if (isAppError(error)) return null;
    throw error;
  }
}
