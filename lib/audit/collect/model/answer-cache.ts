import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { remarkSchema, type Remark } from '@/lib/audit/model/model-opinion';
import { digestOf } from '@/lib/platform/hash';
import type { Excerpt } from './excerpts';
import { parseJson } from './parse-json';

export interface AnswerCache {
  read(excerpt: Excerpt): Promise<Remark[] | undefined>;
  write(excerpt: Excerpt, remarks: Remark[]): Promise<void>;
}

const answerSchema = remarkSchema.array();

/** One file for each excerpt and `scope`. A file that is missing, damaged or cannot be written only costs a call. */
export function answerCache(cacheDir: string, scope: unknown): AnswerCache {
  const folder = path.join(cacheDir, 'model-answers');
  const scopeDigest = digestOf(scope);
  const fileOf = (excerpt: Excerpt): string =>
    path.join(folder, `${digestOf([scopeDigest, excerpt]).replace(':', '-')}.json`);
  return {
    read: async (excerpt) => parseJson(await readFile(fileOf(excerpt), 'utf8').catch(() => ''), answerSchema),
    async write(excerpt, remarks) {
      const draft = path.join(folder, `${randomUUID()}.tmp`);
      await mkdir(folder, { recursive: true, mode: 0o700 })
        .then(() => writeFile(draft, JSON.stringify(remarks)))
        .then(() => rename(draft, fileOf(excerpt)))
        .catch(() => {});
    },
  };
}
