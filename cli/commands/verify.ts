import { realpath } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { Command, Option } from 'commander';
import { decode } from '@/lib/audit/import/document/decode';
import { printable } from '@/lib/audit/text/invisible';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { headlineOf, SAMPLE_NOTICE } from '@/lib/packs/headline';
import { verifyPack, type PackVerification } from '@/lib/packs/verify/verify-pack';
import { AppError } from '@/lib/platform/errors';
import { parsePublicKey, PUBLIC_KEY_FILE, type PublicKey } from '@/lib/platform/signature';
import { readInput } from '../io/read-input';

const EXIT_ALTERED = 1;
const MAX_KEY_BYTES = 1024 ** 2;
const MAX_LINE = 500;
const WHERE_THE_KEY_IS = `Download ${PUBLIC_KEY_FILE} with "Public key" on any server’s History tab, or ask the installation’s admin for it. Do not take it from whoever gave you the pack.`;

interface VerifyOptions {
  publicKey?: string;
  dataDir?: string;
  format: 'text' | 'json';
}

/** Never from a default place: the working folder may be the unpacked pack. */
async function readKey(pack: string, { publicKey, dataDir }: VerifyOptions): Promise<PublicKey> {
  const file = publicKey ?? (dataDir && join(dataDir, PUBLIC_KEY_FILE));
  if (!file) throw new AppError('invalid', `Give the installation’s key with --public-key FILE.\n${WHERE_THE_KEY_IS}`);
  const [keyPath, packPath] = await Promise.all([file, pack].map((path) => realpath(path).catch(() => null)));
  if (packPath && keyPath?.startsWith(packPath + sep)) {
    throw new AppError('invalid', `${file} is inside the pack, so it proves nothing.\n${WHERE_THE_KEY_IS}`);
  }
  return readInput(file, `the key ${file}`, MAX_KEY_BYTES, (bytes) => parsePublicKey(decode(bytes), 'It'));
}

function intactLines({ decision, files, rechecked }: PackVerification): string[] {
  if (!decision) return [];
  const { server, decidedBy, decidedAt, exported, caveats } = decision;
  const by = decidedBy.length > 0 ? ` by ${decidedBy.map(({ name }) => name).join(' and ')}` : '';
  const checked = [
    counted(files, 'file'),
    rechecked.snapshot && 'the snapshot’s digest',
    rechecked.evidence > 0 && `the hashes of ${counted(rechecked.evidence, 'evidence file')}`,
    rechecked.events > 0 && counted(rechecked.events, 'trail event'),
  ];
  return [
    ...(decision.sampleData ? [SAMPLE_NOTICE] : []),
    `${server.name}: ${headlineOf(decision)}${by}, ${decidedAt}`,
    `Exported by ${exported.by}, ${exported.at}`,
    `Checked ${checked.filter(Boolean).join(', ')}.`,
    ...caveats.map(({ text }) => `Note: ${text}`),
  ];
}

function reportText(report: PackVerification): string {
  const { intact, problems, unlistedProblems, ignored, key } = report;
  return [
    intact ? 'The pack is intact.' : 'The pack was altered. Do not rely on it.',
    ...problems.map(({ kind, path, message }) => `  ${kind}: ${shorten(path, MAX_LINE / 2)}: ${message}`),
    ...(unlistedProblems > 0 ? [`  and ${unlistedProblems} more`] : []),
    ...intactLines(report),
    ...(ignored.length > 0 ? [`Not checked: ${counted(ignored.length, 'desktop file')}, such as ${ignored[0]}`] : []),
    `Signing key: ${key}`,
  ]
    .map((line) => printable(shorten(line, MAX_LINE)))
    .join('\n');
}

/** Escaped as JSON itself would, so that a name cannot steer the terminal either. */
function reportJson(report: PackVerification): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(report, null, 2).replace(/[\u007f-\uffff]/g, escape);
}

export function verifyCommand(): Command {
  return new Command('verify')
    .description('check a decision pack offline, and name what was altered; exit 0 intact, 1 altered, 2 unusable')
    .argument('<pack>', 'the pack’s zip, or its unpacked folder')
    .option('--public-key <file>', `the installation’s ${PUBLIC_KEY_FILE}`)
    .addOption(new Option('--data-dir <dir>', 'take the key from this data folder instead').conflicts('publicKey'))
    .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json']).default('text'))
    .action(async (pack: string, options: VerifyOptions) => {
      const report = await verifyPack(pack, await readKey(pack, options));
      console.log(options.format === 'json' ? reportJson(report) : reportText(report));
      if (!report.intact) process.exitCode = EXIT_ALTERED;
    });
}
