import type { SinkKind } from '@/lib/audit/model/code';
import { readByCmd } from './guards';
import { findMember } from './members';
import type { Call, Run } from './run';
import {
  concat,
  constant,
  either,
  isTainted,
  itemsOf,
  joined,
  optionsOf,
  shapeOf,
  stringOf,
  taintsIn,
  UNKNOWN,
} from './values';
import type { Thing, Value } from './values';

const SHELL =
  /^(child_process\.exec(Sync)?|shelljs\.exec|os\.(system|popen)|subprocess\.get(status)?output|asyncio(\.subprocess)?\.create_subprocess_shell)$/;
const SPAWN =
  /^(child_process\.(execFile|spawn|fork)(Sync)?|cross-spawn(\.sync|\.spawn)?|execa(\.execa(Sync|Command\w*)?|\.sync)?|node-pty\.spawn|Bun\.spawn(Sync)?|subprocess\.(run|call|check_call|check_output|Popen)|os\.exec[lv]p?e?|pty\.spawn|anyio\.(run|open)_process|asyncio(\.subprocess)?\.create_subprocess_exec)$/;
const HTTP_VERB = '(get|post|put|patch|delete|head|request|stream)';

/** Each kind's functions, and how many leading arguments matter. */
const BY_NAME: [SinkKind, RegExp, number][] = [
  [
    'eval',
    /^(eval|vm\.(runIn\w+Context|runInContext|Script|compileFunction)|builtins\.(eval|exec|compile)|jinja2\.Template)$/,
    1,
  ],
  ['eval', /^Function$/, 9],
  [
    'import',
    /^(import|require|module\.createRequire\(\)|importlib\.import_module|builtins\.__import__|runpy\.run_\w+)$/,
    1,
  ],
  [
    'deserialize',
    /^((c?[pP]ickle|dill|cloudpickle|marshal|joblib)\.loads?|jsonpickle\.decode|yaml\.(unsafe_)?load(_all)?|pandas\.read_pickle|node-serialize\.unserialize)$/,
    1,
  ],
  [
    'path',
    /^(fs(-extra)?\.(copy|copyFile|cp|rename|move|symlink|link)(Sync)?|shutil\.(copy\w*|move)|os\.(rename|replace|symlink))$/,
    2,
  ],
  [
    'path',
    /^(fs(-extra)?\.((read|write|append|output)(File|Json)|create(Read|Write)Stream|open|readdir|unlink|rm|rmdir|remove|mkdir|chmod|truncate)(Sync)?|(builtins|io|aiofiles|codecs)\.open|os\.(remove|unlink|rmdir|listdir|scandir|walk|makedirs|mkdir|chmod)|shutil\.rmtree)$/,
    1,
  ],
  [
    'url',
    new RegExp(
      `^(fetch|node-fetch|cross-fetch|undici\\.(fetch|request)|(axios|got|ky|superagent|needle)(\\.(create|extend)\\(\\))?(\\.${HTTP_VERB})?|https?\\.(get|request)|urllib\\.request\\.(urlopen|urlretrieve)|(requests|httpx|aiohttp)(\\.\\w*(Session|Client)\\(\\))?\\.${HTTP_VERB})$`,
    ),
    1,
  ],
];
const PATH_METHODS = /^((read|write)_(text|bytes)|open|unlink|rmdir|mkdir|iterdir|r?glob)$/;
const SQL_METHODS =
  /^(query|execute(many|script)?|exec|prepare|run|all|get|raw|unsafe|fetch(row|val)?|\$(query|execute)RawUnsafe|read_sql\w*)$/;
const SQL_LIBRARIES =
  /^(pg|postgres|mysql\w*|mssql|(better-)?sqlite3?|duckdb|knex|psycopg\w*|asyncpg|aiosqlite|pymysql|sqlalchemy)\b/;
const SQL_TEXT =
  /^[\s(]*(select\s[^]*\bfrom\s|with\s[^(]*\sas\s*\(|(replace|merge)\s+into\s|insert\s+(or \w+ )?into\s|update\s[^]*\sset\s|delete\s+from\s|(create|drop|alter|truncate)\s+(table|index|view|database|schema)\s|pragma\s|describe\s|explain\s|show\s+(tables|columns|create|index))/i;
const SHELLS = /(^|[/\\])((ba|z|da)?sh|cmd|powershell|pwsh)(\.exe)?$/;
const INTERPRETERS = /(^|[/\\])(node|python[\d.]*|ruby|perl|osascript)(\.exe)?$/;

type Reach = (kind: SinkKind, value: Value, runs?: Value) => void;

function optionOf({ args }: Call, key: string): Value | undefined {
  return (
    args
      .map((arg) =>
        optionsOf(arg)
          .map((one) => one.is === 'object' && findMember(one, key))
          .find(Boolean),
      )
      .find(Boolean) || undefined
  );
}

function noteSpawn(api: string, site: Call, reach: Reach): void {
  const positional = site.args.filter((arg) => arg.is !== 'object' && arg.is !== 'function');
  const given = positional.length > 0 ? positional : [optionOf(site, 'args') ?? UNKNOWN];
  const words = (api.endsWith('_exec') || api.includes('execl') ? given : given.slice(0, 2)).flatMap((arg) =>
    optionsOf(arg).some(({ is }) => is === 'list') ? itemsOf(arg) : [arg],
  );
  const [program = UNKNOWN, ...rest] = words;
  const line = joined(words, constant(' '));
  if (optionsOf(optionOf(site, 'shell') ?? UNKNOWN).some((one) => one.is === 'literal' && one.value)) {
    // Given a list, Python hands the shell only its first item as the command.
    return reach('shell', site.module.python ? program : line);
  }
  const names = optionsOf(program).map(shapeOf);
  const flag = rest.findIndex((word) => /^(-l?c|\/c|-e|-Command|--eval)$/i.test(stringOf(word) ?? ''));
  const script = flag >= 0 ? rest[flag + 1] : undefined;
  if (script && names.some((name) => SHELLS.test(name))) {
    const isCmd = stringOf(rest[flag])?.startsWith('/');
    reach('shell', isCmd ? readByCmd(script) : script);
    // Portable code goes through cmd.exe on Windows only, and elsewhere starts the program itself.
    if (!isCmd || names.every((name) => name === '…' || SHELLS.test(name))) return;
  }
  if (script && names.some((name) => INTERPRETERS.test(name))) return reach('eval', script);
  reach('program', program, line);
  const end = rest.findIndex((word) => stringOf(word) === '--');
  rest.slice(0, end < 0 ? undefined : end).forEach((word, index) => {
    // After a short or long option, a word is most likely that option's value.
    if (isTainted(word) && !/^-[^=]*$/.test(stringOf(rest[index - 1]) ?? '')) reach('option', word);
  });
}

const INPUT_NAMES = ['file', 'path', 'name', 'src', 'dst', 'source', 'data'];
const namedInput = (named: Thing): Value =>
  named.role === 'named-arguments' ? either(INPUT_NAMES.flatMap((key) => findMember(named, key) ?? [])) : named;

function isSql(api: string, query: Value): boolean {
  if (SQL_LIBRARIES.test(api) || optionsOf(query).some((one) => SQL_TEXT.test(shapeOf(one).slice(0, 2000))))
    return true;
  return query.is === 'taint' && taintsIn(query).some(({ argument }) => /(^|\.)sql$/i.test(argument));
}

/** Notes a call to a dangerous function, and says whether it was one. */
export function noteSink(run: Run, callee: Value, site: Call): boolean {
  const { args, module, at, name, receiver } = site;
  const [first = UNKNOWN] = args;
  let api = callee.is === 'outside' ? callee.name : '';
  if (!api && !SQL_METHODS.test(name) && !PATH_METHODS.test(name)) return false;
  let found = false;
  const reach: Reach = (kind, value, runs = value) => {
    found = true;
    const sink = { kind, api: api.replace('builtins.', ''), module, at };
    if (kind !== 'option') run.seen.list(run, sink, runs);
    run.seen.reach(run, sink, value);
  };
  const [kind, , count] = (api && BY_NAME.find(([, pattern]) => pattern.test(api))) || [];
  if (SHELL.test(api)) reach('shell', first.is === 'object' ? (optionOf(site, 'cmd') ?? UNKNOWN) : first);
  else if (SPAWN.test(api)) noteSpawn(api, site, reach);
  else if (kind === 'url') {
    const afterVerb = module.python && /\.(request|stream)$/.test(api) ? args[1] : first;
    const host = first.is === 'object' ? (findMember(first, 'hostname') ?? findMember(first, 'host')) : undefined;
    const address = afterVerb?.is === 'object' ? optionOf(site, 'url') : afterVerb;
    reach(kind, host ? concat([constant('https://'), host]) : (address ?? UNKNOWN));
  } else if (api.startsWith('yaml.load')) {
    const loader = optionOf(site, 'Loader') ?? args[1];
    if (module.python && !(loader?.is === 'outside' && /Safe|Base|Full/.test(loader.name))) reach('deserialize', first);
  } else if (kind) args.slice(0, count).forEach((arg) => reach(kind, arg.is === 'object' ? namedInput(arg) : arg));
  else if (api === 'builtins.setattr' && args[1] && isTainted(args[1])) reach('prototype', args[1]);
  else if (
    module.python &&
    receiver &&
    PATH_METHODS.test(name) &&
    optionsOf(receiver).some(({ is }) => is === 'text' || is === 'taint')
  ) {
    api = `pathlib.Path.${name}`;
    reach('path', receiver);
  } else if (receiver && SQL_METHODS.test(name)) {
    const query = first.is === 'object' ? (findMember(first, 'text') ?? findMember(first, 'sql') ?? UNKNOWN) : first;
    if (!isSql(/^(query|exec|prepare|unsafe|raw)/.test(name) ? api : '', query)) return false;
    api = `database.${name}`;
    reach('sql', query);
  }
  return found;
}
