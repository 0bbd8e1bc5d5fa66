import { Command, Option } from 'commander';
import { previewOf, type ImportPreview } from '@/lib/audit/import/preview';
import { readTarget } from '@/lib/audit/import/read-target';
import type { ImportProblem } from '@/lib/audit/import/result';
import { printable } from '@/lib/audit/text/invisible';
import { counted } from '@/lib/audit/text/shorten';

interface ImportOptions {
  dryRun?: boolean;
  format: 'text' | 'json';
  dataDir?: string;
}

function serverLines({
  name,
  target,
  envNames,
  headerNames,
  tools,
  warnings,
  row,
  owner,
}: ImportPreview['servers'][number]): string[] {
  return [
    row ? `${name} (row ${row})` : name,
    `  ${target}${tools === null ? '' : `, ${counted(tools, 'tool')}`}`,
    ...(envNames.length > 0 ? [`  variables: ${envNames.join(', ')}`] : []),
    ...(headerNames.length > 0 ? [`  headers: ${headerNames.join(', ')}`] : []),
    ...(owner ? [`  owner: ${owner}`] : []),
    ...warnings.map((warning) => `  warning: ${warning}`),
    '',
  ];
}

function problemLines(problems: readonly ImportProblem[]): string[] {
  if (problems.length === 0) return [];
  return ['Not imported:', ...problems.map(({ entry, message }) => `  ${entry}: ${message}`), ''];
}

const noteLines = (notes: readonly string[] = []) => notes.map((note) => `Note: ${note}`);

function print(format: ImportOptions['format'], data: unknown, lines: readonly string[]): void {
  process.stdout.write(`${format === 'json' ? JSON.stringify(data, null, 2) : lines.map(printable).join('\n')}\n`);
}

async function runImport(file: string, { dryRun, format, dataDir }: ImportOptions): Promise<void> {
  const result = await readTarget(file);
  const preview = previewOf(result);
  if (dryRun) {
    return print(format, preview, [
      ...preview.servers.flatMap(serverLines),
      ...problemLines(preview.problems),
      ...noteLines(preview.notes),
      `Read ${counted(preview.servers.length, 'server')}, with ${counted(preview.problems.length, 'problem')}. Nothing was saved.`,
    ]);
  }

  // Loaded here, so that a dry run needs no database.
  const { saveImport } = await import('../import/save');
  const saved = await saveImport(result, dataDir);
  const distinct = new Map(
    [...result.problems, ...saved.problems].map((problem) => [`${problem.entry}\n${problem.message}`, problem]),
  );
  const problems = [...distinct.values()];
  const warnings = preview.servers.flatMap(({ name, warnings }) =>
    warnings.map((warning) => `Warning for ${name}: ${warning}`),
  );
  print(format, { servers: preview.servers, added: saved.added, problems, notes: saved.notes }, [
    ...saved.added.map(({ id, name }) => `Added ${name} (${id})`),
    ...warnings,
    ...problemLines(problems),
    ...noteLines(saved.notes),
    `Added ${counted(saved.added.length, 'server')}, with ${counted(problems.length, 'problem')}.`,
  ]);
}

export function importCommand(): Command {
  return new Command('import')
    .description('Add the servers in a file to the inventory. Nothing in the file is run.')
    .argument('<file>', 'a client config, a server.json, a saved catalogue or a CSV file; - for standard input')
    .option('--dry-run', 'show what would be added, without a database')
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .option('--data-dir <dir>', 'the data folder of the installation to add to')
    .action(runImport);
}
