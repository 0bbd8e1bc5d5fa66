import { Command } from 'commander';

export function restoreCommand(): Command {
  return new Command('restore')
    .description('fill the database from a backup, while Gatehouse is stopped')
    .argument('<file>', 'what `gatehouse backup` wrote, or - for standard input')
    .option('--data-dir <dir>', 'the data folder of the installation')
    .option('--force', 'replace everything in a database that is not empty')
    .action(async (file: string, options: { dataDir?: string; force?: boolean }) => {
      const { runRestore } = await import('../backup/run-restore');
      await runRestore(file, options);
    });
}
