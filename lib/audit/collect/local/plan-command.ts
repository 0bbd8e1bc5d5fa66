import { existsSync } from 'node:fs';
import path from 'node:path';
import { CollectError } from '../collect-error';
import { ancestorsOf, isWithin, realPathOf, realPathsOf, statOf } from '../paths';
import { valueOf } from '../sandbox/launch-inputs';
import { INSIDE } from '../sandbox/spec';
import type { Confinement } from './confinement';
import {
  describeInterpreter,
  findProgram,
  INTERPRETER_NAME,
  shebangOf,
  virtualEnvironmentOf,
  type Interpreter,
} from './interpreter';

export interface Command {
  command: string;
  args: string[];
  cwd: string | null;
}

/** How a local command runs in the sandbox, where each file keeps its path. */
export interface CommandPlan {
  argv: string[];
  cwd: string;
  /** The server's own files and folders, its package first. */
  files: string[];
  /** Those of its files that the command names. */
  named: string[];
  interpreter: Interpreter | null;
  links: Record<string, string>;
}

const CODE_FILE = /\.([cm]?[jt]sx?|pyz?|sh|rb|pl|php|jar)$/;
const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'requirements.txt', 'deno.json', 'Gemfile'];
const BUILD_FOLDER = /\/(dist|build|out|lib)(\/(esm|cjs))?$/;
const INLINE_CODE = /^(-[ecp]|--eval|--print)$/;

export function planCommand({ command, args, cwd }: Command, confinement: Confinement): CommandPlan {
  const base = cwd === null ? process.cwd() : (realPathOf(cwd) ?? path.resolve(cwd));
  const { program, script, interpreter, links } = resolveProgram(command, base, confinement);
  const scriptAt = script === null ? findScriptArgument(args, base) : -1;
  const main = script ?? (scriptAt < 0 ? null : confinement.admit(withExtension(base, args[scriptAt] ?? '')));

  const named = main === null ? [] : [main];
  const argv = args.map((arg, index) => {
    if (index === scriptAt && main !== null) return main;
    const file = valueOf(arg) && realPathOf(path.resolve(base, valueOf(arg)));
    if (!file || !statOf(file)?.isFile() || !confinement.allows(file)) return arg;
    named.push(file);
    return arg.slice(0, arg.length - valueOf(arg).length) + file;
  });
  const files = named.flatMap((file) => (file === main || CODE_FILE.test(file) ? codeOf(file, confinement) : [file]));

  if (/sh$/.test(command) && args[0] === '-c') {
    files.push(...scriptsInShell(args[1] ?? '', base, confinement).flatMap((file) => codeOf(file, confinement)));
  }

  if (main === null && cwd === null && !confinement.unconfined) {
    const message = `"${command}" names no script. Give the path of the server's script, or its working folder.`;
    throw new CollectError('path-refused', message);
  }
  // `python -m`, and launchers such as `npm start`, find their code in the working folder.
  const selfContained = (cwd === null || files.length > 0) && args.some((arg) => INLINE_CODE.test(arg));
  const isLauncher = script !== null && !command.includes('/') && cwd !== null && confinement.allows(base);
  if ((isLauncher || (main === null && !selfContained)) && !confinement.isShared(confinement.admit(base))) {
    files.push(...codeOf(base, confinement));
  }
  if (interpreter?.environment) files.push(confinement.admit(interpreter.environment));

  const startsInFiles = files.some((folder) => isWithin(base, folder));
  const mayStartThere = cwd !== null && confinement.allows(base) && existsSync(base);
  return {
    argv: [program, ...argv],
    cwd: startsInFiles || mayStartThere ? base : INSIDE.work,
    files: [...new Set(files)],
    named,
    interpreter,
    links,
  };
}

interface Program {
  program: string;
  /** Set when the command is itself the server's code. */
  script: string | null;
  interpreter: Interpreter | null;
  links: Record<string, string>;
}

function resolveProgram(command: string, base: string, confinement: Confinement): Program {
  const name = path.basename(command).replace(/\.exe$/, '');
  if (INTERPRETER_NAME.test(name)) {
    const interpreter = describeInterpreter(locateInterpreter(command, name, base, confinement), confinement);
    return { program: interpreter.program, script: null, interpreter, links: {} };
  }
  const script = confinement.admit(command.includes('/') ? path.resolve(base, command) : installed(command));
  if (!statOf(script)?.isFile()) throw new CollectError('path-refused', `${command} is not a program.`);
  const wanted = shebangOf(script);
  const wantedName = path.basename(wanted ?? '');
  if (wanted === null || !INTERPRETER_NAME.test(wantedName)) {
    return { program: script, script, interpreter: null, links: {} };
  }
  const interpreter = describeInterpreter(locateInterpreter(wanted, wantedName, base, confinement), confinement);
  return { program: script, script, interpreter, links: { [wantedName]: interpreter.program } };
}

/** An interpreter's path from someone else's machine, or outside the allowed folders, gives way to this machine's. */
function locateInterpreter(command: string, name: string, base: string, confinement: Confinement): string {
  if (!command.includes('/')) return installed(name);
  const given = path.resolve(base, command);
  const real = realPathOf(given);
  if (real === null || !statOf(real)?.isFile()) return installed(name);
  const environment = virtualEnvironmentOf(given);
  if (environment !== null) confinement.admit(environment);
  const known = isWithin(real, '/usr') || real === realPathOf(findProgram(name) ?? '/');
  return known || (confinement.allows(real) && INTERPRETER_NAME.test(path.basename(real))) ? given : installed(name);
}

function installed(name: string): string {
  const found = findProgram(name);
  if (found !== null) return found;
  const message = `"${name}" is not installed on the machine that runs Gatehouse. Install it, or use a saved catalogue.`;
  throw new CollectError('unsupported', message);
}

/** The argument that an interpreter runs: the first that is neither an option nor an option's value. */
function findScriptArgument(args: string[], base: string): number {
  const takesValue = /^(-[rWX]|--(require|import|loader|experimental-loader|env-file|config|conditions))$/;
  for (const [index, arg] of args.entries()) {
    if (INLINE_CODE.test(arg) || arg === '-m') return -1;
    if (arg.startsWith('-') || takesValue.test(args[index - 1] ?? '')) continue;
    if (CODE_FILE.test(arg) || arg.includes('/') || existsSync(withExtension(base, arg))) return index;
  }
  return -1;
}

/** The code files that a shell line names, such as `cd /srv/notes && node server.js`. Nothing is expanded. */
function scriptsInShell(line: string, base: string, confinement: Confinement): string[] {
  const words = (line.match(/"[^"]*"|'[^']*'|[^\s"';&|<>]+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, ''));
  const folder = path.resolve(base, words[0] === 'cd' ? (words[1] ?? '.') : '.');
  const scripts = words.filter((word) => CODE_FILE.test(word)).map((word) => path.resolve(folder, word));
  return realPathsOf(scripts).filter(confinement.allows);
}

/** Node runs `server` as `server.js`. */
function withExtension(base: string, arg: string): string {
  const file = path.resolve(base, arg);
  return !existsSync(file) && existsSync(`${file}.js`) ? `${file}.js` : file;
}

/** What a script needs: its package's folder, and the dependencies that Node would find above that. */
function codeOf(entry: string, confinement: Confinement): string[] {
  const folders = [...(statOf(entry)?.isDirectory() ? [entry] : []), ...ancestorsOf(entry)];
  const allowed = folders.filter((folder) => confinement.allows(folder));
  const sharedAt = allowed.findIndex((folder) => confinement.isShared(folder));
  const own = sharedAt < 0 ? allowed : allowed.slice(0, sharedAt);
  const packages = own.filter((folder) => MANIFESTS.some((name) => existsSync(path.join(folder, name))));
  const root = packages.find((folder) => !BUILD_FOLDER.test(folder)) ?? packages[0] ?? own[0];
  if (root === undefined && folders[0] === entry) {
    throw new CollectError('path-refused', `${entry} holds more than a server. Give the server a folder of its own.`);
  }
  const above = allowed.filter((folder) => root === undefined || !isWithin(folder, root));
  const beside = root === undefined ? [entry, path.join(entry, '../package.json')] : [root];
  // A global install's neighbours are other people's programs.
  const dependencies = above
    .filter((folder) => !folder.endsWith('/lib'))
    .map((folder) => path.join(folder, 'node_modules'));
  return [...beside, ...dependencies].filter((file) => realPathOf(file) === file && confinement.allows(file));
}
