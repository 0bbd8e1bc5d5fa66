import { extend, refuse, type Draft, type Entry, type Pair } from '../draft';
import { readAddCommand } from '../launch/add-command';
import { readPrefixedTarget, TARGET_PREFIX } from '../launch/prefixed-target';
import { EXECUTABLE_EXTENSION, isRuntime, PATH_START } from '../launch/programs';
import { ASSIGNMENT, readCommandLine } from '../launch/read-launch';
import { splitLines, withWholeProgram, type CommandLine } from '../launch/split-command';
import { splitOnce } from '../values';

const PROMPT = /^[ \t]*(?:[$%>❯]|PS(?: [A-Z]:[^>\n]{0,200})?>)[ \t]+/gm;
const INSTALLS: [command: RegExp, prefix: string][] = [
  [/^(?:npm|pnpm|yarn|bun) (?:global )?(?:i|install|add) (\S+)$/, 'npm:'],
  [/^(?:pip3?|pipx|uv tool|uv pip) install (\S+)$/, 'pypi:'],
  [/^(?:docker|podman) pull (\S+)$/, 'oci:'],
];

/** A package's page often gives only the command that installs it. */
function installedTarget(words: readonly string[]): string | undefined {
  const command = words.filter((word) => !word.startsWith('-')).join(' ');
  const [pattern, prefix] = INSTALLS.find(([install]) => install.test(command)) ?? [];
  if (prefix === 'pypi:' && words.some((word) => /^(?:-[a-zA-Z]*r|--requirement)$/.test(word))) {
    refuse('That installs from a requirements file, and names no server. Give its package, folder or launch command.');
  }
  return pattern && command.replace(pattern, `${prefix}$1`);
}

function readSingleWord(word: string, line: CommandLine): Draft {
  if (PATH_START.test(word)) {
    const isProgram = EXECUTABLE_EXTENSION.test(word) || /[\\/]\.?s?bin[\\/][^\\/]+$/.test(word);
    return isProgram ? readCommandLine(line) : { source: { type: 'folder', path: word, args: [] } };
  }
  if (/^(?:localhost|[\w-]+\.[\w.-]+)(?::\d+(?:\/|$)|\/)/.test(word)) {
    refuse('That could be an address or an image. Put https:// before an address, or oci: before an image.');
  }
  if (isRuntime(word)) refuse('The command names no server. Add the package, image or script that it runs.');
  return readPrefixedTarget(`${/==|\[/.test(word) ? 'pypi' : 'npm'}:${word}`);
}

export function readTypedLine(line: CommandLine): Draft {
  const words = withWholeProgram(line.words);
  const [first = '', ...args] = words;
  if (TARGET_PREFIX.test(first)) return readPrefixedTarget(first, args);
  if (first.startsWith('@')) return readPrefixedTarget(`npm:${first}`, args);
  if (args.length === 0) return readSingleWord(first, { ...line, words });
  const installed = line.needsShell ? undefined : installedTarget(words);
  if (installed) return readPrefixedTarget(installed);
  if (/^[\w.-]+@[\w.^~-]+$/.test(first)) return readPrefixedTarget(`npm:${first}`, args);

  const isSentence = args.length > 1 && words.every((word) => /^[\p{L}’']+[.,:!?]?$/u.test(word));
  const added = readAddCommand(words);
  if (!added && isSentence && !isRuntime(first))
    refuse('That is not a URL, a package name, a launch command or a config.');
  return added ?? readCommandLine({ ...line, words });
}

/** One server a line. A line that only sets variables sets them for the lines after it. */
export function typedEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  let env: Pair[] = [];
  const lines = text.replace(PROMPT, '').replace(/^(?:command:|(npm:|pypi:|oci:|git:) +)/gm, '$1');
  for (const line of splitLines(lines)) {
    const assignments = line.words.slice(/^(?:export|set)$/.test(line.words[0] ?? '') ? 1 : 0);
    if (assignments.every((word) => ASSIGNMENT.test(word) && !/^\w+==/.test(word))) {
      env = [...env, ...assignments.map((word) => splitOnce(word, '='))];
    } else {
      const outer = { env };
      entries.push({ name: null, read: () => extend(readTypedLine(line), outer) });
    }
  }
  if (entries.length === 0 && env.length > 0)
    refuse('That only sets variables. Add the command that starts the server.');
  return entries;
}
