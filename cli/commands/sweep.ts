import { Command, InvalidArgumentError, Option } from 'commander';
import type { SweepOptions } from '../sweep/run-sweep';
import { withInstallation } from './with-installation';

function parseMinutes(text: string): number {
  if (Number(text) > 0 && Number(text) <= 1440) return Number(text);
  throw new InvalidArgumentError('Give a number of minutes, above 0 and at most 1440.');
}

export function sweepCommand(): Command {
  return new Command('sweep')
    .description('read the registries, audit every server that is due, and wait for the outcome')
    .option('--all', 'also audit the servers that have had their audit in this interval')
    .option('--no-work', 'leave the audits to the workers that are running')
    .option('--wait <minutes>', 'how long to wait for the audits', parseMinutes, 55)
    .addOption(new Option('--format <format>', 'of the summary').choices(['text', 'json']).default('text'))
    .option('--data-dir <dir>', 'the data folder of the installation')
    .action(async ({ dataDir, ...options }: SweepOptions & { dataDir?: string }) => {
      await withInstallation(dataDir, async () => (await import('../sweep/run-sweep')).runSweep(options));
    });
}
