import { db } from '@/lib/platform/db';
import { keyIdInSql } from '@/lib/platform/encryption';
import { idOfKey, KEY_SOURCE_PREFIX, keyring, keySource } from '@/lib/platform/keyring';
import { readValue } from '@/lib/settings/stored-values';
import { ENCRYPTED_COLUMNS } from './encrypted-columns';

export interface KeyUse {
  id: string;
  state: 'current' | 'previous' | 'missing';
  /** How many values it encrypts, by table. */
  values: Record<string, number>;
}

export interface KeyStatus {
  keys: KeyUse[];
  /** A new key is in use, and no rotation to it has finished. */
  unfinished: boolean;
  /** Where running processes take their key from, if it may not be this one's. */
  otherSources: string[];
}

export async function keyStatus(): Promise<KeyStatus> {
  const keys = keyring().map((key, index): KeyUse => ({
    id: idOfKey(key),
    state: index === 0 ? 'current' : 'previous',
    values: {},
  }));
  const rotatedTo = await readValue<string>(db(), 'rotated-to-key');
  const unfinished = keys.length > 1 && rotatedTo !== keys[0]?.id;

  for (const { table, column } of ENCRYPTED_COLUMNS) {
    const counts = await db().$queryRawUnsafe<{ id: string; count: number }[]>(
      `SELECT ${keyIdInSql(column)} AS id, count(*)::int FROM "${table}" WHERE "${column}" IS NOT NULL GROUP BY 1`,
    );
    for (const { id, count } of counts) {
      const use = keys.find((key) => key.id === id);
      if (use) use.values[table] = (use.values[table] ?? 0) + count;
      else keys.push({ id, state: 'missing', values: { [table]: count } });
    }
  }

  const others = await db().$queryRaw<{ name: string }[]>`
    SELECT DISTINCT application_name AS name FROM pg_stat_activity
    WHERE datname = current_database() AND starts_with(application_name, ${KEY_SOURCE_PREFIX})
      AND application_name <> ${keySource()}`;
  return { keys, unfinished, otherSources: others.map(({ name }) => `key ${name.slice(KEY_SOURCE_PREFIX.length)}`) };
}

export function valuesUnder(keys: KeyUse[], state: KeyUse['state']): number {
  const counts = keys.filter((key) => key.state === state).flatMap((key) => Object.values(key.values));
  return counts.reduce((sum, count) => sum + count, 0);
}

export const missingKeys = ({ keys }: KeyStatus): string[] =>
  keys.filter((key) => key.state === 'missing').map(({ id }) => id);
