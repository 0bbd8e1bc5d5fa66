import path from 'node:path';
import { SECRET_PLACEHOLDER, type Credentials, type Source } from '@/lib/audit/model/launch';
import { CollectError } from '../collect-error';
import { INSIDE } from './spec';

const MAX_SCRATCH_FOLDERS = 16;

/** By the last words of a variable's name; the first match wins. Servers often check a value's form as they start. */
const PLACEHOLDERS: [RegExp, string][] = [
  [/MONGO.*(URL|URI|STRING)$/, 'mongodb://user:placeholder@db.example.test:27017/placeholder'],
  [/REDIS.*(URL|URI)$/, 'redis://db.example.test:6379'],
  [/MYSQL.*(URL|URI|DSN)$/, 'mysql://user:placeholder@db.example.test:3306/placeholder'],
  [
    /(DATABASE|DB|POSTGRES\w*|PG)_(URL|URI)$|DSN$|CONNECTION_STRING$/,
    'postgresql://user:placeholder@db.example.test/db',
  ],
  [/(URL|URI|ENDPOINT|BASE|WEBHOOK)$/, 'https://service.example.test'],
  [/(HOST|HOSTNAME|DOMAIN)$/, 'service.example.test'],
  [/(^|_)PORT$/, '8080'],
  [/E?MAIL$/, 'user@example.test'],
  [/(^|_)(DIRS?|DIRECTORY|DIRECTORIES|FOLDER|ROOT|HOME)$/, INSIDE.work],
  [/(^|_)(FILE|PATH)$/, `${INSIDE.work}/placeholder`],
  [/REGION$/, 'us-east-1'],
  [/LOG_?LEVEL$/, 'info'],
  [/TRANSPORT(_TYPE|_MODE)?$/, 'stdio'],
  [/^NODE_ENV$/, 'production'],
  [/(^|_)(TIMEOUT|LIMIT|MAX|SIZE|MS|SECONDS|RETRIES)(_|$)/, '100'],
  [/(^|_)(DEBUG|VERBOSE|ENABLED?|DISABLED?|READ_?ONLY)(_|$)/, 'false'],
  [/(HEADERS|JSON)$/, '{}'],
];
/** A made-up value for one of these would change how the runtime itself starts. */
const RUNTIME_VARIABLES = /^(NODE_(?!ENV$)|PYTHON|JAVA_|SSL_CERT_|(HTTPS?|ALL|NO)_PROXY$)/i;

/** The same in every audit, so that a server which repeats it does not drift. */
export function placeholderFor(name: string): string {
  const words = name.toUpperCase().replace(/\W/g, '_');
  return PLACEHOLDERS.find(([pattern]) => pattern.test(words))?.[1] ?? 'gatehouse0placeholder0value00000';
}

export function launchEnvironment(names: readonly string[], { env }: Credentials): Record<string, string> {
  const placeholders = names
    .filter((name) => !RUNTIME_VARIABLES.test(name))
    .map((name) => [name, placeholderFor(name)]);
  const given = Object.entries(env)
    .filter(([, value]) => value !== '')
    .map(([name, value]) => [name, value.replaceAll('{work}', INSIDE.work)]);
  return Object.fromEntries([...placeholders, ...given]);
}

export function launchArguments(args: readonly string[], { inline }: Credentials): string[] {
  const secret = (_: string, name: string): string =>
    (Object.hasOwn(inline, name) && inline[name]) || placeholderFor(name);
  const restored = args.map((arg) => arg.replaceAll('{work}', INSIDE.work).replace(SECRET_PLACEHOLDER, secret));
  if (restored.some((arg) => arg.includes('\0'))) {
    throw new CollectError('unsupported', 'An argument has a NUL character, which no program can be given. Remove it.');
  }
  return restored;
}

/** The names of the secrets that were taken out of its arguments. */
export function secretsInArguments(source: Source): string[] {
  const args = 'args' in source ? source.args : [];
  return args.flatMap((arg) => [...arg.matchAll(SECRET_PLACEHOLDER)].map(([, name = '']) => name));
}

/** `--root=/data` gives `/data`. */
export function valueOf(arg: string): string {
  return arg.replace(/^--?[\w-]+=/, '');
}

/** The folders that arguments and variables name on their author's machine. Made empty here, they let a server start. */
export function foldersNamedBy(values: readonly string[], cwd: string): string[] {
  const folders = values
    .map(valueOf)
    .filter((value) => /^(\/|\.\.?\/|~\/|[a-z]:[\\/]|\$\{)/i.test(value) && value.length < 255)
    .map((value) => path.resolve(cwd, value.replace(/^~/, INSIDE.home)))
    .map((named) => (/[^/]\.[a-z]\w{0,6}$/.test(named) ? path.dirname(named) : named));
  return [...new Set(folders)].slice(0, MAX_SCRATCH_FOLDERS);
}
