import path from 'node:path';
import { INSIDE, LIMITER } from '../../sandbox/spec';
import { Family, type Ancestry, type TracedProcess } from './family';
import { FILE_CALLS, fileSightings, pathOf } from './file-calls';
import type { LineListener } from './lines';
import type { Links } from './links';
import type { ProcessSighting, Sighting } from './sighting';
import { SOCKET_CALLS, Sockets } from './sockets';
import { stringsIn, targetOf, type SystemCall } from './syntax';

const BIRTH_CALLS = ['clone', 'clone3', 'fork', 'vfork'];
/** Shells look for a program with these, and never try to run one that is absent. */
const LOOKUP_CALLS = ['stat', 'newfstatat', 'statx', 'access', 'faccessat', 'faccessat2'];
export const TRACED_CALLS = [
  ...[...BIRTH_CALLS, ...LOOKUP_CALLS, ...SOCKET_CALLS, ...Object.keys(FILE_CALLS)],
  ...['execve', 'execveat', 'chdir', 'fchdir'],
  // A new thread's first call, by which it is matched with its `clone` at once.
  'set_robust_list',
];
/** Whatever loads one of these is past launching. */
const SOURCE_FILE = /\.(pyc?|[cm]?[jt]s|rb|jar|php|pm)$/;
/** With these a shell wrapper finds the server that it is about to become. */
const WRAPPER_TOOL = /^(\/usr)?\/bin\/(dirname|readlink|realpath|uname)$/;

/** Turns system calls into what each program did. */
export class Interpreter implements LineListener {
  readonly family: Family;
  readonly sockets = new Sockets();
  private launcher: TracedProcess | null = null;

  constructor(
    private readonly links: Links,
    ancestry: Ancestry,
    private readonly report: (sighting: Sighting) => void,
  ) {
    this.family = new Family(ancestry);
  }

  began(thread: number, text: string): void {
    const process = this.family.of(thread);
    if (!BIRTH_CALLS.includes(text.slice(0, text.indexOf('(')))) return;
    const isThread = text.includes('CLONE_THREAD');
    if (isThread && process.role === 'launcher') process.role = 'server';
    this.family.expectBirth(thread, isThread);
  }

  returned(thread: number, call: SystemCall): void {
    const process = this.family.of(thread);
    const { name, args, error } = call;
    // The kernel's word on the working folder is better than ours.
    if (args[0]?.startsWith('AT_FDCWD<')) process.cwd = targetOf(args[0]) ?? process.cwd;
    if (BIRTH_CALLS.includes(name)) {
      if (error) this.family.cancelBirth(thread);
    } else if (name.endsWith('chdir')) this.changeFolder(process, call);
    else if (name.startsWith('execve')) this.execute(process, call);
    else if (process.role === 'set-up') return;
    else if (LOOKUP_CALLS.includes(name)) this.lookUp(process, call);
    else if (SOCKET_CALLS.includes(name)) this.sockets.read(call).forEach(this.report);
    else {
      for (const sighting of fileSightings(call, process, this.links)) {
        if (process.role === 'launcher' && SOURCE_FILE.test(sighting.path)) process.role = 'server';
        this.report(sighting);
      }
    }
  }

  ended(thread: number): void {
    const process = this.family.of(thread);
    if (process.pid === thread) this.giveUp(process);
    this.family.remove(thread);
  }

  private changeFolder(process: TracedProcess, call: SystemCall): void {
    const folder = call.name === 'fchdir' ? targetOf(call.args[0]) : pathOf(call, process.cwd, 0);
    if (folder !== null && !call.error) process.cwd = this.links.resolve(folder, true);
  }

  private execute(process: TracedProcess, call: SystemCall): void {
    const fromFolder = call.name === 'execveat';
    const file = fromFolder ? pathOf(call, process.cwd, 1, 0) : pathOf(call, process.cwd, 0);
    const isLimiter = file === LIMITER || path.dirname(file ?? '') === INSIDE.launcher;
    if (process.role === 'set-up' && !this.launcher && isLimiter) {
      this.launcher = process;
      process.role = 'launcher';
    }
    if (process.role === 'launcher' || !this.launcher) return;
    // bubblewrap runs nothing after the launch, so this is a child that was taken for it.
    if (process.role === 'set-up') process.role = 'child';
    const program = path.normalize(file ?? 'unknown');
    const name = path.basename(program);
    const argv = stringsIn(call.args[fromFolder ? 2 : 1]);
    const sighting: ProcessSighting = { type: 'process', program, argv, parent: process.program, found: true };
    if (process.missing && path.basename(process.missing.program) !== name) this.giveUp(process);
    if (call.error) {
      const searched = process.missing !== null || argv[0] === name;
      process.missing = { ...sighting, program: searched ? name : program, found: false };
      return;
    }
    process.missing = null;
    process.program = program;
    if (this.launcher.role !== 'launcher' || !WRAPPER_TOOL.test(program)) this.report(sighting);
  }

  /** A search of PATH that gets to its last folder, and misses there too, has failed. */
  private lookUp(process: TracedProcess, { args, error }: SystemCall): void {
    const file = error === 'ENOENT' ? stringsIn(args.find((arg) => arg.startsWith('"')))[0] : undefined;
    if (file === undefined || path.dirname(file) !== INSIDE.standIns) return;
    const program = path.basename(file);
    this.report({ type: 'process', program, argv: [program], parent: process.program, found: false });
  }

  private giveUp(process: TracedProcess): void {
    if (process.missing) this.report(process.missing);
    process.missing = null;
  }
}
