import { readDocument } from '../document/read-document';
import { extend, refuse, type Draft, type Pair } from '../draft';
import { readClientEntry } from '../formats/client-entry';
import { splitOnce, textAt } from '../values';
import { flagSet, readFlags, valuesOf, wordsOf } from './flags';
import { ASSIGNMENT, readCommandLine, readLaunch } from './read-launch';
import { headerPair, remoteSource, transportOf } from './remote';
import { splitCommand } from './split-command';

const TAKES_VALUE = flagSet(`-e --env -H --header -t --transport -s --scope --url --bearer-token-env-var --client-id
  --callback-port --timeout --description --include-tools --exclude-tools`);

/** Options may stand before the name, after it and after a URL, but those after a command are the command's own. */
function readArguments(words: readonly string[]): { flags: Pair[]; name: string | null; launch: string[] } {
  const flags: Pair[] = [];
  let name: string | null = null;
  let rest = words;
  for (;;) {
    const read = readFlags(rest, TAKES_VALUE);
    const afterDashes = rest[rest.length - read.rest.length - 1] === '--';
    flags.push(...read.flags);
    const [word, ...later] = read.rest;
    if (word === undefined || (afterDashes && name !== null)) return { flags, name, launch: read.rest };
    if (ASSIGNMENT.test(word)) flags.push(['--env', word]);
    else if (/^[\w-]+: /.test(word)) flags.push(['--header', word]);
    else if (/^[a-z]+:\/\//i.test(word)) flags.push(['--url', word]);
    else if (name === null) name = word;
    else return { flags, name, launch: read.rest };
    rest = later;
  }
}

function readAdd(words: readonly string[]): Draft {
  const { flags, name, launch } = readArguments(words);
  const [url] = valuesOf(flags, '--url');
  const headers = valuesOf(flags, '-H', '--header').map(headerPair);
  if (valuesOf(flags, '--bearer-token-env-var').length > 0) headers.push(['Authorization', null]);
  if (!url && launch.length === 0) refuse('The "mcp add" command needs a name, then a URL or a launch command.');
  const transport = transportOf(valuesOf(flags, '-t', '--transport').at(-1));
  const readCommand = () => (launch.length === 1 ? readCommandLine(splitCommand(launch.join(''))) : readLaunch(launch));
  return extend(url ? { source: remoteSource(url, transport) } : readCommand(), {
    name,
    headers,
    env: valuesOf(flags, '-e', '--env').map((variable) => splitOnce(variable, '=')),
    leftOut: wordsOf(flags.filter(([flag]) => !TAKES_VALUE.has(flag))),
    description: valuesOf(flags, '--description').at(-1),
  });
}

function readAddJson(words: readonly string[]): Draft {
  const json = words.find((word) => word.trimStart().startsWith('{'));
  const entry = readDocument(json ?? refuse('The command has no JSON entry. Put it in single quotes.'), '').value;
  const [name] = readFlags(words, TAKES_VALUE).rest;
  return { ...readClientEntry(entry, null), name: name === json ? textAt(entry, 'name') : name };
}

/** A client's own command for adding a server, such as `claude mcp add`; null for any other command. */
export function readAddCommand(words: readonly string[]): Draft | null {
  const [, first, second] = words;
  if (first === '--add-mcp') return readAddJson(words.slice(2));
  if (first !== 'mcp') return null;
  if (second === 'add-json') return readAddJson(words.slice(3));
  return second === 'add' ? readAdd(words.slice(3)) : null;
}
