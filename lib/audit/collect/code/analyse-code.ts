import { ThreadPool } from '@/lib/audit/evaluate/thread-pool';
import { DAY } from '@/lib/platform/clock';
import { messageOf } from '@/lib/platform/errors';
import type { Collector } from '../inspect-context';
import type { Analysis, SourceFile } from './analyse-sources';
import { describeCode } from './describe-code';

/** Raised whenever the same files could give other facts. */
const VERSION = 3;
const KEEP_MS = 30 * DAY;
const TIMEOUT_MS = 120_000;
// In a variable, so that a bundler does not take it for an asset.
const THREAD_ENTRY = './analysis-thread.ts';

const pool = new ThreadPool(new URL(THREAD_ENTRY, import.meta.url), 2);

async function inThread(files: SourceFile[]): Promise<Analysis> {
  try {
    return (await pool.ask(files, TIMEOUT_MS)) as Analysis;
  } catch (error) {
    throw new Error(`Its code could not be analysed: ${messageOf(error)}.`, { cause: error });
  }
}

export const analyseCode: Collector<'code'> = (context) => {
  const collect = async (): ReturnType<Collector<'code'>> => describeCode(await context.contents(), inThread);
  const { hash } = context.artifact;
  return hash ? context.cached('code', [VERSION, hash], KEEP_MS, collect) : collect();
};
