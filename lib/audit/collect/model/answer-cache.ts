import path from 'node:path';
import { remarkSchema, type Remark } from '@/lib/audit/model/model-opinion';
import { digestOf } from '@/lib/platform/hash';
import { jsonCache } from '../json-cache';
import type { Excerpt } from './excerpts';

export interface AnswerCache {
  read(excerpt: Excerpt): Promise<Remark[] | undefined>;
  write(excerpt: Excerpt, remarks: Remark[]): Promise<void>;
}

/** One answer for each excerpt and `scope`. */
export function answerCache(cacheDir: string, scope: unknown): AnswerCache {
  const cache = jsonCache(path.join(cacheDir, 'model-answers'), remarkSchema.array());
  const scopeDigest = digestOf(scope);
  return {
    read: (excerpt) => cache.read([scopeDigest, excerpt]),
    write: (excerpt, remarks) => cache.write([scopeDigest, excerpt], remarks),
  };
}
