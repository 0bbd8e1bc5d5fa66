import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError } from '@/lib/platform/errors';

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(program: string): string | null {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, program)).find(isExecutable) ?? null;
}

/** Null if the process has ended, zombies included. The start time tells it from a later one with the same id. */
export function inspectProcess(pid: number): { name: string; startedAt: string } | null {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('ps', ['-p', String(pid), '-o', 'state=,lstart=,ucomm='], {
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
    });
    const [state, ...fields] = stdout.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return null;
    return { name: fields.slice(5).join(' '), startedAt: fields.slice(0, 5).join('').replaceAll(':', '') };
  }
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const nameEnd = stat.lastIndexOf(')');
    const fields = stat.slice(nameEnd + 2).split(' ');
    return fields[0] === 'Z' ? null : { name: stat.slice(stat.indexOf('(') + 1, nameEnd), startedAt: `${fields[19]}` };
  } catch {
    return null;
  }
}

/** A negative id means a process group. A process that has already ended is no error. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!['ESRCH', 'EPERM'].includes(`${(error as NodeJS.ErrnoException).code}`)) throw error;
  }
}

/** Polls until `check` holds; false if it still does not after `timeoutMs`. */
export async function eventually(check: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await check())) {
    if (performance.now() > deadline) return false;
    await sleep(50);
  }
  return true;
}

export interface Child {
  process: ChildProcess;
  /** Resolves with how it ended, such as "exit status 1". */
  ended: Promise<string>;
  /** The end of what it wrote, where its output is piped. */
  output(): string;
  stop(): Promise<void>;
}

export interface ChildOptions extends SpawnOptions {
  stopSignal?: NodeJS.Signals;
  /** How long a polite stop may take before the child is killed. */
  graceSeconds?: number;
}

// Reading returns only when the launcher's end of the pipe closes, which even `kill -9` does.
const WATCHDOG = `
read -r _
kill -s "$2" "$1"
waited=0
while kill -0 "$1" && [ "$waited" -lt "$3" ]; do sleep 1; waited=$((waited + 1)); done
kill -s KILL -- "-$1"`;

/** Starts a child that cannot outlive this process. Its own process group keeps Ctrl-C from stopping it out of turn. */
export function startChild(program: string, args: string[], options: ChildOptions = {}): Child {
  const { stopSignal = 'SIGTERM', graceSeconds = 5, ...spawnOptions } = options;
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...spawnOptions, detached: true });

  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-8_000)));
  }
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(error.message));
    child.once('close', (status, signal) => resolve(signal ? `signal ${signal}` : `exit status ${status}`));
  });

  const { pid } = child;
  if (pid !== undefined) {
    const watched = [String(pid), stopSignal.slice('SIG'.length), String(graceSeconds)];
    const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'gatehouse-watchdog', ...watched], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    child.once('exit', () => {
      watchdog.kill('SIGKILL');
      signalProcess(-pid, 'SIGKILL');
    });
  }

  async function stop(): Promise<void> {
    child.kill(stopSignal);
    const overdue = setTimeout(() => child.kill('SIGKILL'), graceSeconds * 1000);
    await ended;
    clearTimeout(overdue);
  }
  return { process: child, ended, output: () => output.trim(), stop };
}

/** Runs a program to its end, quietly unless it fails. `task` is the subject of the failure's message. */
export async function run(task: string, program: string, args: string[], options?: ChildOptions): Promise<string> {
  const child = startChild(program, args, options);
  const how = await child.ended;
  if (child.process.exitCode === 0) return child.output();
  throw new AppError('unavailable', `${task} failed (${how}).\n${child.output()}`.trim());
}
