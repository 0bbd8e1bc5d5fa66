import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIST_LIMITS, MEGABYTE } from '../limits';
import type { SandboxCommand } from './command';
import { onlyPipes } from './descriptors';
import { countFiles, isRunning, measureTree } from './process-tree';
import type { Limits } from './spec';

export interface Ending {
  ok: boolean;
  /** Such as "status 1". */
  status: string;
  /** The limit that it was stopped for, in words. */
  exceeded: string | null;
}

export interface Sandboxed {
  stdin: Writable;
  stdout: Readable;
  /** The end of its error output so far. */
  stderr(): string;
  ended: Promise<Ending>;
  /** Null while it runs. */
  ending(): Ending | null;
  /** Ends the whole tree, and waits until it is gone. */
  stop(exceeded?: string): Promise<void>;
}

const WATCH_INTERVAL_MS = 250;
const STDERR_CHARS = 65_536;
const MAX_FILES = 100_000;
const GONE_WAIT_MS = 2000;

/** Runs a command line and holds its whole process tree to the limits. The caller bounds the time, and stops it. */
export function supervise({ argv, inputs }: SandboxCommand, limits: Limits, watchMs = WATCH_INTERVAL_MS): Sandboxed {
  const [file = '', ...args] = argv;
  const stdio = onlyPipes(3 + inputs.length);
  const child = spawn(file, args, {
    stdio,
    cwd: '/',
    env: {} as NodeJS.ProcessEnv,
    detached: true,
  }) as ChildProcessWithoutNullStreams;
  const pipes = child.stdio.slice(0, 3 + inputs.length) as unknown as Writable[];
  // A pipe breaks whenever the process ends first, and its ending says more.
  for (const pipe of pipes) pipe.on('error', () => undefined);
  inputs.forEach((data, index) => pipes[index + 3]?.end(data));

  let stderr = '';
  let stderrChars = 0;
  let exceeded: string | null = null;
  let ending: Ending | null = null;
  let stopping: Promise<void> | undefined;

  const maxFiles = limits.files ?? MAX_FILES;
  const watch = setInterval(() => {
    const usage = measureTree(child.pid ?? -1, watchMs / 2);
    if (usage.memoryBytes > limits.memoryBytes) void stop(`it used over ${limits.memoryBytes / MEGABYTE} MB of memory`);
    else if (usage.cpuSeconds > limits.cpuSeconds) void stop(`it used over ${limits.cpuSeconds} s of processor time`);
    else if (countFiles(usage.pids) > maxFiles) void stop(`it made over ${maxFiles} files`);
  }, watchMs);

  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-STDERR_CHARS);
    stderrChars += chunk.length;
    if (stderrChars > LIST_LIMITS.bytes) void stop(`it printed over ${LIST_LIMITS.bytes / MEGABYTE} MB of errors`);
  });
  child.on('error', (error) => (stderr += error.message));
  const ended = new Promise<Ending>((resolve) => {
    child.on('close', (code, signal) => {
      clearInterval(watch);
      ending = { ok: code === 0, status: signal ?? `status ${code}`, exceeded };
      resolve(ending);
    });
  });

  async function killTree(): Promise<void> {
    // Once the child has been reaped its id may be another process's, and its tree has died with it.
    const alive = child.pid !== undefined && child.exitCode === null && child.signalCode === null;
    const pids = alive ? measureTree(child.pid ?? -1).pids : [];
    // The group catches a child that was forked after the tree was read.
    for (const pid of alive ? [...pids, -(child.pid ?? NaN)] : []) kill(pid);
    child.stdout.resume();
    await ended;
    const until = Date.now() + GONE_WAIT_MS;
    while (pids.some(isRunning) && Date.now() < until) await sleep(5);
  }

  function stop(reason?: string): Promise<void> {
    if (!stopping) exceeded = reason ?? null;
    return (stopping ??= killTree());
  }

  return { stdin: child.stdin, stdout: child.stdout, stderr: () => stderr, ended, ending: () => ending, stop };
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}
