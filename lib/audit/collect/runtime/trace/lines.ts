import { parseCall, type SystemCall } from './syntax';

export interface LineListener {
  /** A call has begun, and may not return for a while. Each call begins once. */
  began(thread: number, text: string): void;
  returned(thread: number, call: SystemCall): void;
  ended(thread: number): void;
}

const HEAD_CHARS = 1 << 20;
/** Room for a result with the longest path, all of it escaped. */
const TAIL_CHARS = 20_000;
const UNFINISHED = / <(?:unfinished|pid changed to (\d+)) \.\.\.>$/;

function bounded(text: string): string {
  return text.length > HEAD_CHARS + TAIL_CHARS ? text.slice(0, HEAD_CHARS) + text.slice(-TAIL_CHARS) : text;
}

/** Takes the output of `strace -f` in any pieces, and joins the calls that other threads interrupted. */
export function lineReader(listener: LineListener): (chunk: string) => void {
  const unfinished = new Map<number, string>();
  let partial = '';

  function finish(thread: number, text: string): void {
    const call = parseCall(text);
    if (call) listener.returned(thread, call);
  }

  /** A thread that runs a program takes over its process's id. */
  function handOver(thread: number, leader: number): void {
    const text = unfinished.get(thread);
    if (text !== undefined) unfinished.set(leader, text);
    unfinished.delete(thread);
    listener.ended(thread);
  }

  function readLine(line: string): void {
    const [prefix, id] = /^(\d+) +/.exec(line) ?? [];
    if (prefix === undefined) return;
    const thread = Number(id);
    const text = line.slice(prefix.length);
    if (text.startsWith('---')) return;
    if (text.startsWith('+++')) {
      const successor = /^\+\+\+ superseded by execve in pid (\d+)/.exec(text)?.[1];
      if (successor) return handOver(Number(successor), thread);
      unfinished.delete(thread);
      return listener.ended(thread);
    }
    const resumed = /^<\.\.\. \w+ resumed>/.exec(text)?.[0];
    if (resumed) {
      const start = unfinished.get(thread);
      unfinished.delete(thread);
      if (start !== undefined) finish(thread, start + text.slice(resumed.length));
      return;
    }
    listener.began(thread, text);
    const [suffix, leader] = UNFINISHED.exec(text.slice(-40)) ?? [];
    if (suffix) unfinished.set(leader ? Number(leader) : thread, text.slice(0, -suffix.length));
    else finish(thread, text);
  }

  return (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = bounded(lines.pop() ?? '');
    for (const line of lines) readLine(bounded(line));
  };
}
