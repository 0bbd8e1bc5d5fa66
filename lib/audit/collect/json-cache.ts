import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { z } from 'zod';
import { digestOf } from '@/lib/platform/hash';
import { parseJson } from './parse-json';

export interface JsonCache<Value> {
  read(key: unknown, maxAgeMs?: number): Promise<Value | undefined>;
  write(key: unknown, value: Value): Promise<void>;
}

/** One private file for each key. A file that is missing, damaged or cannot be written only costs the work again. */
export function jsonCache<Value>(folder: string, schema: z.ZodType<Value>): JsonCache<Value> {
  const fileOf = (key: unknown): string => path.join(folder, `${digestOf(key).replace(':', '-')}.json`);
  return {
    async read(key, maxAgeMs = Infinity) {
      const written = await stat(fileOf(key)).catch(() => null);
      if (!written || Date.now() - written.mtimeMs > maxAgeMs) return undefined;
      return parseJson(await readFile(fileOf(key), 'utf8').catch(() => ''), schema);
    },
    async write(key, value) {
      const draft = path.join(folder, `${randomUUID()}.tmp`);
      await mkdir(folder, { recursive: true, mode: 0o700 })
        .then(() => writeFile(draft, JSON.stringify(value)))
        .then(() => rename(draft, fileOf(key)))
        .catch(() => {});
    },
  };
}
