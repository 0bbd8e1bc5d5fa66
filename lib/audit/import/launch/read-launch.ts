import { extend, refuse, type Draft, type Pair } from '../draft';
import { splitOnce } from '../values';
import { readContainerLaunch } from './container';
import { flagSet, readFlags } from './flags';
import { readNpmLaunch } from './npm';
import { isRuntime, programOf } from './programs';
import { readPythonLaunch } from './python';
import { readBridge, remoteSource } from './remote';
import { SHELL_OPERATOR, splitCommand, withWholeProgram, type CommandLine } from './split-command';

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const MOST_WORDS = 1000;
const MOST_WRAPPERS = 8;

type Reader = (args: readonly string[]) => Draft | null;

/** By program and subcommand. */
const LAUNCHERS: [words: string, read: Reader][] = [
  ['npx', readNpmLaunch],
  ['pnpx', readNpmLaunch],
  ['bunx', readNpmLaunch],
  ['bun x', readNpmLaunch],
  ['pnpm dlx', readNpmLaunch],
  ['yarn dlx', readNpmLaunch],
  ['npm exec', readNpmLaunch],
  ['npm x', readNpmLaunch],
  ['uvx', readPythonLaunch],
  ['uv tool run', readPythonLaunch],
  ['pipx run', readPythonLaunch],
  ['docker', readContainerLaunch],
  ['podman', readContainerLaunch],
  ['mcp-remote', readBridge],
];
const BEFORE_SUBCOMMAND = flagSet('--package --registry --prefix --loglevel --directory --cache-dir');

function readLauncher(program: string, args: readonly string[]): Draft | null {
  const { rest } = readFlags(args, BEFORE_SUBCOMMAND);
  for (const [words, read] of LAUNCHERS) {
    const [name, ...subcommand] = words.split(' ');
    if (name !== program || subcommand.some((word, position) => rest[position] !== word)) continue;
    return read([...args.slice(0, args.length - rest.length), ...rest.slice(subcommand.length)]);
  }
  return null;
}

/** The command that `cmd /c` or `env` runs; null for any other program, or when the wrapper does more than that. */
function unwrap(program: string, args: readonly string[]): string[] | null {
  if (program === 'env') {
    const { flags, rest } = readFlags(args, flagSet('-u --unset'));
    return flags.every(([name]) => /^(?:-[iu]?|--unset|--ignore-environment)$/.test(name)) ? rest : null;
  }
  const start = program === 'cmd' ? args.findIndex((word) => /^\/[ck]$/i.test(word)) : -1;
  if (start < 0) return null;
  const inner = args.slice(start + 1);
  const words = inner.length === 1 ? splitCommand(inner.join('')).words : inner;
  return words.some((word) => SHELL_OPERATOR.test(word)) ? null : words;
}

function readProgram([command, ...args]: readonly string[], wrappers: number): Draft {
  if (!command?.trim()) refuse('The command is empty. Name the program that starts the server.');
  if (/^[a-z+]+:\/\//i.test(command)) return { source: remoteSource(command, 'auto'), leftOut: args };
  if (/\p{Cc}/u.test(command)) refuse('The program’s name holds a control character. Type it again.');
  if (!isRuntime(command) && isRuntime(command.normalize('NFKC').replace(/[.,]$|\p{Cf}/gu, ''))) {
    refuse('The launcher’s name has look-alike letters or a stray mark, so it would not start. Type it again.');
  }
  const program = programOf(command);
  const inner = wrappers < MOST_WRAPPERS ? unwrap(program, args) : null;
  if (inner) return readLaunch(inner, wrappers + 1);

  const draft = readLauncher(program, args) ?? { source: { type: 'command', command, args, cwd: null } };
  const { source, ...rest } = draft;
  return source.type === 'npm' && source.name === 'mcp-remote' ? extend(readBridge(source.args), rest) : draft;
}

/** Works out what a launch command really starts: a package, an image, a remote server or a local program. */
export function readLaunch(words: readonly string[], wrappers = 0): Draft {
  if (words.length > MOST_WORDS) refuse(`The command has more than ${MOST_WORDS} words. Shorten it.`);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const env = words.slice(0, Math.max(start, 0)).map((word): Pair => splitOnce(word, '='));
  const program = start < 0 ? [] : words.slice(start);
  return extend(readProgram(start > 0 ? withWholeProgram(program) : program, wrappers), { env });
}

/** A command written as one string, with any arguments that were listed apart from it. */
export function readCommandLine({ text, words, needsShell }: CommandLine, args: readonly string[] = []): Draft {
  if (!needsShell || programOf(words[0] ?? '') === 'cmd') return readLaunch([...words, ...args]);
  const script = args.length > 0 ? [`${text} "$@"`, 'sh', ...args] : [text];
  return {
    source: { type: 'command', command: 'sh', args: ['-c', ...script], cwd: null },
    warnings: ['The command chains, pipes or redirects, so it is kept whole as a shell script.'],
  };
}
