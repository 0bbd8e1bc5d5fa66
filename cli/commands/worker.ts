import { Command } from 'commander';

export function workerCommand(): Command {
  return new Command('worker')
    .description('run one more audit worker for the portal that uses DATABASE_URL')
    .option('--data-dir <dir>', 'folder for its working files (default: .gatehouse in the checkout)')
    .action(async ({ dataDir }: { dataDir?: string }) => {
      const { startWorker } = await import('../launcher/start-worker');
      await startWorker(dataDir);
    });
}
