import { Command } from 'commander';
import { DEFAULT_DATA_DIR } from '../launcher/data-dir';
import { parseHost, portParser } from './address-options';

interface WorkerOptions {
  dataDir?: string;
  healthPort?: number;
  host: string;
}

export function workerCommand(): Command {
  return new Command('worker')
    .description('run one more audit worker for the portal that uses DATABASE_URL')
    .option('--data-dir <dir>', `folder for its working files (default: ${DEFAULT_DATA_DIR})`)
    .option('--health-port <n>', 'answer GET /health on this port', portParser(0))
    .option('--host <address>', 'address of the health port', parseHost, '127.0.0.1')
    .action(async ({ dataDir, healthPort, host }: WorkerOptions) => {
      const { startWorker } = await import('../launcher/start-worker');
      await startWorker(dataDir, healthPort ? { host, port: healthPort } : undefined);
    });
}
