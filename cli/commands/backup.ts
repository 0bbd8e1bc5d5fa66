import { Command } from 'commander';

export function backupCommand(): Command {
  return new Command('backup')
    .description('write every record to one file, whether Gatehouse is running or not')
    .argument('[file]', 'a new file, a folder for a dated one, or - for standard output', '.')
    .option('--data-dir <dir>', 'the data folder of the installation')
    .option('--force', 'replace the file if it exists')
    .action(async (file: string, options: { dataDir?: string; force?: boolean }) => {
      const { runBackup } = await import('../backup/run-backup');
      await runBackup(file, options);
    });
}
