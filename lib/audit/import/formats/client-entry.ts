import path from 'node:path';
import { extend, refuse, type Draft, type Pair } from '../draft';
import { readCommandLine, readLaunch } from '../launch/read-launch';
import { remoteSource, transportOf } from '../launch/remote';
import { splitCommand, splitLines } from '../launch/split-command';
import { hasReference } from '../secrets/stand-ins';
import { isFields, listAt, scalarText, splitOnce, textAt, valueAt, type Fields } from '../values';

const URL_KEYS = ['httpUrl', 'url', 'serverUrl', 'serverURL', 'uri', 'baseUrl'];
const WORKSPACE = /\$\{workspace(?:Folder|Root)\}/g;

/** Some clients keep the launch one level down: Zed under `command`, Continue under `transport`. */
function flattened(entry: Fields): Fields {
  const { command, transport } = entry;
  if (isFields(command)) return { ...entry, ...command, command: command.path };
  return isFields(transport) ? { ...entry, ...transport } : entry;
}

export function looksLikeEntry(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  const entry = flattened(value);
  return Array.isArray(entry.command) || textAt(entry, 'command', 'cmd', ...URL_KEYS) !== null;
}

function wordsAt(entry: Fields, key: string): string[] {
  const value = entry[key] ?? [];
  if (typeof value === 'string') return splitLines(value).flatMap(({ words }) => words);
  const invalid = () => refuse(`"${key}" must be a list of strings. Put each in quotes.`);
  return Array.isArray(value) ? value.map((word) => scalarText(word) ?? invalid()) : invalid();
}

/** A map, or a list of `NAME=value` or of `{ name, value }`. */
function pairsOf(value: unknown, key: string, separator: string): Pair[] {
  const invalid = () => refuse(`"${key}" must map names to strings, as in { "NAME": "value" }.`);
  const text = (item: unknown) => (item == null ? null : (scalarText(item) ?? invalid()));
  if (value == null || value === '') return [];
  if (isFields(value)) return Object.entries(value).map(([name, item]) => [name, text(item)]);
  if (!Array.isArray(value)) return invalid();
  return value.map((item) =>
    typeof item === 'string'
      ? splitOnce(item, separator)
      : [textAt(item, 'name', 'key') ?? invalid(), text(valueAt(item, 'value'))],
  );
}

function envOf(entry: Fields): Pair[] {
  return ['env_vars', 'env_keys', 'env', 'envs', 'environment'].flatMap((key) => pairsOf(entry[key], key, '='));
}

function headersOf(entry: Fields): Pair[] {
  const token = textAt(entry, 'bearer_token', 'authorization_token', 'apiKey');
  const authorization: Pair[] =
    token || entry.bearer_token_env_var ? [['Authorization', token && `Bearer ${token}`]] : [];
  return [
    ...authorization,
    ...pairsOf(entry.env_http_headers, 'env_http_headers', ':').map(([name]): Pair => [name, null]),
    ...pairsOf(valueAt(entry, 'requestOptions', 'headers'), 'requestOptions.headers', ':'),
    ...['headers', 'http_headers'].flatMap((key) => pairsOf(entry[key], key, ':')),
  ];
}

function warningsOf(entry: Fields): string[] {
  const is = (key: string, value: boolean) => scalarText(entry[key])?.toLowerCase() === String(value);
  const notes: [applies: unknown, warning: string][] = [
    [is('disabled', true) || is('enabled', false), 'It is disabled in this config, and was imported all the same.'],
    [entry.envFile, 'The variables in "envFile" were not read. Add their names.'],
    [entry.headersHelper, 'The "headersHelper" command was not run. Add the headers that it would give.'],
    [is('trust', true), 'The client trusts it, so its tools run without approval.'],
    [
      listAt(entry, 'alwaysAllow', 'autoApprove').length > 0,
      'The client runs some of its tools without asking for approval.',
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, warning]) => warning);
}

function readCommand(entry: Fields): Draft {
  const args = wordsAt(entry, 'args');
  const listed = Array.isArray(entry.command) ? wordsAt(entry, 'command') : [textAt(entry, 'command', 'cmd') ?? ''];
  return listed.length === 1 ? readCommandLine(splitCommand(listed.join('')), args) : readLaunch([...listed, ...args]);
}

/** Gives a local command its working folder. Without a project folder, it stays as written. */
function placed(draft: Draft, cwd: string | null, projectFolder: string | null): Draft {
  const { source } = draft;
  if (source.type !== 'command') return draft;
  if (projectFolder === null) return { ...draft, source: { ...source, cwd } };
  const resolved = (text: string) => text.replace(WORKSPACE, () => projectFolder);
  const folder = resolved(cwd ?? '.');
  const isRelative = !path.win32.isAbsolute(folder) && !folder.startsWith('~') && !hasReference(folder);
  return {
    ...draft,
    source: {
      ...source,
      command: resolved(source.command),
      args: source.args.map(resolved),
      cwd: isRelative ? path.join(projectFolder, folder) : folder,
    },
  };
}

function refuseUnlaunchable(entry: Fields): never {
  if (entry.uses) refuse('It names a block in the client’s hub ("uses"). Import that block’s own command or URL.');
  if (entry.settings || entry.source === 'extension') {
    refuse('An editor extension starts it, so the file does not say what runs. Add it by its package or URL.');
  }
  return refuse('It has no command and no address. Add "command" for a local server, or "url" for a remote one.');
}

/** One server in any client's config. */
export function readClientEntry(value: unknown, projectFolder: string | null): Draft {
  if (!isFields(value)) refuse('The entry must be an object with "command" or "url".');
  const entry = flattened(value);
  if (!looksLikeEntry(entry)) refuseUnlaunchable(entry);

  const type = textAt(entry, 'type', 'transport', 'transportType');
  const url = textAt(entry, ...URL_KEYS);
  const hasCommand = listAt(entry, 'command').length > 0 || textAt(entry, 'command', 'cmd') !== null;
  const transport = textAt(entry, 'httpUrl') ? 'streamable-http' : transportOf(type);
  const isRemote = url !== null && (!hasCommand || transport !== 'auto' || type === 'remote');
  const warnings = warningsOf(entry);
  if (url !== null && hasCommand)
    warnings.push(`It has both a command and an address. The ${isRemote ? 'address' : 'command'} is used.`);

  const unused = [
    entry.oauth,
    entry.auth,
    isRemote ? [entry.command, entry.args].flat().map(scalarText).join(' ') : url,
  ];
  const launch = isRemote ? { source: remoteSource(url, transport) } : readCommand(entry);
  return extend(placed(launch, textAt(entry, 'cwd', 'working_directory'), projectFolder), {
    env: envOf(entry),
    headers: headersOf(entry),
    leftOut: unused.flatMap((part) =>
      isFields(part)
        ? Object.entries(part).map(([name, item]) => `${name}=${scalarText(item) ?? ''}`)
        : (scalarText(part) ?? []),
    ),
    warnings,
    description: textAt(entry, 'description'),
  });
}
