import { Command, CommanderError } from 'commander';
import { printable } from '@/lib/audit/text/invisible';
import { AppError, isAppError } from '@/lib/platform/errors';
import manifest from '@/package.json';

const EXIT_ERROR = 2;

/** Loaded on demand, so that a command pays for no other's imports. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['start', async () => (await import('./commands/start')).startCommand()],
  ['worker', async () => (await import('./commands/worker')).workerCommand()],
  ['gateway', async () => (await import('./commands/gateway')).gatewayCommand()],
  ['sweep', async () => (await import('./commands/sweep')).sweepCommand()],
  ['audit', async () => (await import('./commands/audit')).auditCommand()],
  ['import', async () => (await import('./commands/import')).importCommand()],
  ['sbom', async () => (await import('./commands/sbom')).sbomCommand()],
  ['advisories', async () => (await import('./commands/advisories')).advisoriesCommand()],
  ['key', async () => (await import('./commands/key')).keyCommand()],
  ['decoy', async () => (await import('./commands/decoy')).decoyCommand()],
  ['trail', async () => (await import('./commands/trail')).trailCommand()],
  ['verify', async () => (await import('./commands/verify')).verifyCommand()],
  ['backup', async () => (await import('./commands/backup')).backupCommand()],
  ['restore', async () => (await import('./commands/restore')).restoreCommand()],
  ['doctor', async () => (await import('./commands/doctor')).doctorCommand()],
  ['reset-password', async () => (await import('./commands/reset-password')).resetPasswordCommand()],
]);

async function buildProgram(firstWord = ''): Promise<Command> {
  const program = new Command('gatehouse')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride();
  if (firstWord === '--version' || firstWord === '-V') return program;
  const chosen = COMMANDS.get(firstWord);
  const commands = await Promise.all((chosen ? [chosen] : [...COMMANDS.values()]).map((load) => load()));
  for (const command of commands) {
    command.exitOverride().showHelpAfterError(`Run "gatehouse ${command.name()} --help" for usage.`);
    program.addCommand(command.configureOutput({ outputError: (text, write) => write(withoutOptionValue(text)) }));
  }
  return program;
}

/** Commander quotes a mistyped option whole, and its value may be a secret. */
function withoutOptionValue(message: string): string {
  return message.replace(/(unknown option '(?:--[^=']*(?==)|-[^-]))[^]*'/, "$1'");
}

function explain(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_ERROR;
  const unexpected = error instanceof Error ? (error.stack ?? error.message) : String(error);
  const message = isAppError(error) ? error.message : `Gatehouse failed unexpectedly.\n${unexpected}`;
  process.stderr.write(`error: ${message.split('\n').map(printable).join('\n  ')}\n`);
  return EXIT_ERROR;
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early. The exit status still gives the verdict.
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout) explain(new AppError('unavailable', `Cannot write the output: ${error.message}`));
    process.once('exit', () => (process.exitCode = EXIT_ERROR));
  });
}

// Never process.exit(): it drops whatever a pipe has not yet taken.
try {
  await (await buildProgram(process.argv[2])).parseAsync();
} catch (error) {
  process.exitCode = explain(error);
}
