import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspectProcess } from './processes';
import { say } from './terminal';

export interface Holder {
  /** One word for what the process is doing. */
  purpose: string;
  pid: number;
}

export type Attempt = { release: () => void } | { holder: Holder };

/** Lists the live claims, and deletes those of processes that have ended. */
function liveClaims(folder: string): (Holder & { name: string })[] {
  return readdirSync(folder).flatMap((name) => {
    const [, purpose, pid, startedAt] = /^(\w+)\.(\d+)\.(\w+)$/.exec(name) ?? [];
    if (!purpose) return [];
    if (inspectProcess(Number(pid))?.startedAt === startedAt) return { name, purpose, pid: Number(pid) };
    rmSync(join(folder, name), { force: true });
    return [];
  });
}

/**
 * A lock that ends with its process. Each contender files a claim and then looks for others, so nobody ever has to
 * take over a stale file, which cannot be done without a race.
 */
export async function tryLock(folder: string, purpose: string): Promise<Attempt> {
  mkdirSync(folder, { recursive: true });
  const claim = `${purpose}.${process.pid}.${inspectProcess(process.pid)?.startedAt}`;
  const release = (): void => rmSync(join(folder, claim), { force: true });
  for (let looks = 1; ; looks += 1) {
    const [holder] = liveClaims(folder);
    if (!holder) {
      writeFileSync(join(folder, claim), '');
      if (liveClaims(folder).every(({ name }) => name === claim)) return { release };
      release();
    } else if (looks >= 3) {
      // A rival that was only about to withdraw would have gone by now.
      return { holder };
    }
    await sleep(10 + Math.random() * 40);
  }
}

/** Waits for the lock, then runs `work` holding it. */
export async function withLock<T>(folder: string, purpose: string, work: () => Promise<T>): Promise<T> {
  let attempt = await tryLock(folder, purpose);
  if ('holder' in attempt) say(`Waiting for process ${attempt.holder.pid} to finish its ${attempt.holder.purpose}…`);
  while ('holder' in attempt) attempt = await tryLock(folder, purpose);
  try {
    return await work();
  } finally {
    attempt.release();
  }
}
