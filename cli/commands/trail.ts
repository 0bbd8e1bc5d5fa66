import { Command, Option } from 'commander';
import { decode } from '@/lib/audit/import/document/decode';
import { printable } from '@/lib/audit/text/invisible';
import { parseOrRefuse } from '@/lib/platform/errors';
import { reasonField } from '@/lib/platform/fields';
import { parsePublicKey } from '@/lib/platform/signature';
import { checkpointText, parseCheckpoint } from '@/lib/trail/checkpoint';
import { coverageOf } from '@/lib/trail/coverage';
import type { Verification } from '@/lib/trail/schemas';
import { readInput } from '../io/read-input';
import { OPERATOR } from '../operator';
import { withInstallation } from './with-installation';

const EXIT_ALTERED = 1;
const MAX_FILE_BYTES = 1024 ** 2;

interface VerifyOptions {
  dataDir?: string;
  checkpoint?: string[];
  publicKey?: string;
  format: 'text' | 'json';
}

function read<Value>(file: string, flag: string, parse: (text: string, origin: string) => Value): Promise<Value> {
  return readInput(file, `${flag} ${file}`, MAX_FILE_BYTES, (bytes) => parse(decode(bytes), 'It'));
}

function reportText(report: Verification): string {
  const { intact, problems, unlistedProblems, key, notes } = report;
  return [
    intact ? 'The trail is intact.' : 'The trail was altered.',
    ...problems.map(({ kind, message }) => `  ${kind}: ${message}`),
    ...(unlistedProblems > 0 ? [`  and ${unlistedProblems} more`] : []),
    coverageOf(report),
    ...(key ? [`Signing key: ${key}`] : []),
    ...notes,
  ]
    .map(printable)
    .join('\n');
}

async function verify({ dataDir, checkpoint = [], publicKey: keyFile, format }: VerifyOptions): Promise<void> {
  const checkpoints = await Promise.all(checkpoint.map((file) => read(file, '--checkpoint', parseCheckpoint)));
  const publicKey = keyFile === undefined ? undefined : await read(keyFile, '--public-key', parsePublicKey);
  const check = async () => (await import('@/lib/trail/verify-trail')).verifyTrail({ checkpoints, publicKey });
  const report = await withInstallation(dataDir, check, { needsKey: !publicKey });
  console.log(format === 'json' ? JSON.stringify(report, null, 2) : reportText(report));
  if (!report.intact) process.exitCode = EXIT_ALTERED;
}

export function trailCommand(): Command {
  const trail = new Command('trail').description('verify the trail, and sign checkpoints of it').exitOverride();
  const subcommand = (name: string, description: string): Command =>
    trail.command(name).description(description).option('--data-dir <dir>', 'the data folder of the installation');
  const signing = () => import('@/lib/trail/sign-checkpoint');

  subcommand('verify', 'find edited, removed, inserted or truncated events; exit 0 intact, 1 altered, 2 unusable')
    .option('--checkpoint <file>', 'a checkpoint kept elsewhere; may be repeated', (file, files: string[] = []) => [
      ...files,
      file,
    ])
    .option('--public-key <file>', 'trust this PEM key instead of the installation’s own')
    .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json']).default('text'))
    .action(verify);

  subcommand('checkpoint', 'sign the trail’s head and print the checkpoint').action(
    async ({ dataDir }: { dataDir?: string }) => {
      process.stdout.write(
        checkpointText(await withInstallation(dataDir, async () => (await signing()).signCheckpoint())),
      );
    },
  );

  subcommand('resume', 'go on signing after a restore from an older backup, and print the new checkpoint')
    .requiredOption('--reason <text>', 'what happened; it goes into the trail')
    .action(async (options: { dataDir?: string; reason: string }) => {
      const reason = parseOrRefuse(reasonField, options.reason);
      const checkpoint = await withInstallation(options.dataDir, async () =>
        (await signing()).resumeTrail(OPERATOR, reason),
      );
      console.error('The trail records what was wrong, and is signed again from here.');
      process.stdout.write(checkpointText(checkpoint));
    });
  return trail;
}
