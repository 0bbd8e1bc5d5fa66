import { stat } from 'node:fs/promises';
import { Command } from 'commander';
import { advisoryDirIn } from '@/lib/audit/collect/dependencies/advisory-dir';
import { printable } from '@/lib/audit/text/invisible';
import { counted } from '@/lib/audit/text/shorten';
import { AppError } from '@/lib/platform/errors';
import { interruptibly } from '../io/interrupt';
import { tell } from '../io/output';
import { openDataDir, resolveDataDir } from '../launcher/data-dir';

const HELP = `
OSV publishes an all.zip for each ecosystem. Import those of npm and PyPI, and
for images those of their systems. Audits use them even with OSV turned off.
They are kept in GATEHOUSE_ADVISORY_DIR, or else in the data folder
(GATEHOUSE_DATA_DIR), where the portal reads them too.`;

const say = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

async function showStatus(folder: string): Promise<void> {
  const { ageInDays, archiveStatus, STALE_AFTER_DAYS } =
    await import('@/lib/audit/collect/dependencies/osv/look-up-offline');
  const { imported, problems } = await archiveStatus(folder);
  say(`Advisories in ${folder}`);
  for (const summary of imported) {
    const age = ageInDays(summary);
    const advice = age > STALE_AFTER_DAYS ? '. Import a newer archive' : '';
    say(
      `  ${summary.family.padEnd(12)}${counted(summary.records, 'record')}, as of ${summary.newest.slice(0, 10)} (${counted(age, 'day')} old)${advice}`,
    );
  }
  for (const problem of problems) say(`  ${problem}`);
  if (imported.length + problems.length === 0) say('  None. Run: gatehouse advisories import all.zip');
  if (problems.length > 0) process.exitCode = 1;
}

async function importFiles(files: string[], folder: string, signal: AbortSignal): Promise<void> {
  for (const file of files) {
    if (!(await stat(file).catch(() => null))?.isFile())
      throw new AppError('invalid', `${file} is not a file. Give the path of an all.zip.`);
  }
  const { importArchive } = await import('@/lib/audit/collect/dependencies/osv/import-archive');
  for (const file of files) {
    tell(`Reading ${file}`);
    const { indexes, withdrawn, unreadable } = await importArchive(file, folder, signal);
    for (const { family, records } of indexes) say(`Imported ${counted(records, `${family} record`)}.`);
    if (withdrawn > 0) say(`Left out ${counted(withdrawn, 'withdrawn record')}.`);
    if (unreadable > 0) say(`Could not read ${counted(unreadable, 'file')} as an OSV record.`);
  }
  await showStatus(folder);
}

export function advisoriesCommand(): Command {
  const command = new Command('advisories')
    .description('keep OSV’s advisories on this machine, for audits without the internet')
    .exitOverride();
  command
    .command('import')
    .description('read OSV archives; each replaces the earlier one of its ecosystem')
    .argument('<ARCHIVE...>', 'an all.zip from OSV')
    .action(async (files: string[]) => {
      // Opening the data folder makes it private, before the import creates anything in it.
      const folder = advisoryDirIn(process.env.GATEHOUSE_ADVISORY_DIR?.trim() ? resolveDataDir() : openDataDir());
      await interruptibly((signal) => [importFiles(files, folder, signal)]);
    });
  command
    .command('status')
    .description('show what is imported, and how old it is')
    .action(() => showStatus(advisoryDirIn(resolveDataDir())));
  return command.addHelpText('after', HELP);
}
