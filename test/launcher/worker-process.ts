import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { WORKER_HEAP } from '@/cli/launcher/services';

export interface WorkerProcess {
  pid: number;
  /** How many audits it has ended. */
  audits: number;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

/** A real worker, with this process's settings. Unlike the launcher's, it stays dead when it is killed. */
export function startWorkerProcess(): WorkerProcess {
  const child = spawn(process.execPath, [WORKER_HEAP, join(CHECKOUT, 'bin/worker.mjs')], {
    env: { ...process.env, GATEHOUSE_LOG_LEVEL: 'debug', NODE_ENV: 'production' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(child, 'exit');
  const worker: WorkerProcess = { pid: child.pid ?? 0, audits: 0, stop: (signal) => (child.kill(signal), ended) };
  createInterface(child.stderr).on('line', (line) => {
    if (line.includes('An audit ended')) worker.audits++;
    else if (!line.startsWith('{')) console.error(line);
  });
  return worker;
}
