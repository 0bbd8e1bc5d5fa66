import { readdirSync, readFileSync, statfsSync, statSync } from 'node:fs';
import { INSIDE } from './spec';

export interface TreeUsage {
  pids: number[];
  memoryBytes: number;
  cpuSeconds: number;
}

const TICKS_PER_SECOND = 100;

/** Empty for a file that is not there: a process may end between being listed and being read. */
export function readProc(file: string): string {
  try {
    return readFileSync(`/proc/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** The fields of /proc/PID/stat, starting with the state. They follow a name that may hold anything. */
function statFields(pid: number): string[] {
  const stat = readProc(`${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

export function isRunning(pid: number): boolean {
  return !['', 'Z', 'X'].includes(statFields(pid)[0] ?? '');
}

/** A thread's process, and that one's parent. */
export function ancestryOf(thread: number): { pid: number; parent: number } | null {
  const [, pid, parent] = /^Tgid:\t(\d+)$[^]*^PPid:\t(\d+)$/m.exec(readProc(`${thread}/status`)) ?? [];
  return Number(pid) > 0 ? { pid: Number(pid), parent: Number(parent) } : null;
}

/** The files in a sandbox's scratch folders, seen through the first of its processes that is inside. */
export function countFiles(pids: number[]): number {
  for (const pid of pids) {
    try {
      const root = `/proc/${pid}/root`;
      // While bubblewrap builds the sandbox, it still has this machine's folders, beneath another root.
      if (statSync(root).dev === statSync('/').dev || !statSync(root + INSIDE.home).isDirectory()) continue;
      const scratch = readProc(`${pid}/mountinfo`).matchAll(/^\S+ \S+ \S+ \/ (\S+) rw\S* .*- tmpfs /gm);
      const usage = [...scratch].map(([, folder = '']) => statfsSync(root + unescapeMount(folder)));
      return usage.reduce((total, { files, ffree }) => total + files - ffree, 0);
    } catch {
      // It has ended, or is not inside yet.
    }
  }
  return 0;
}

function unescapeMount(folder: string): string {
  const bytes = folder.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  return Buffer.from(bytes, 'latin1').toString();
}

let table = { readAt: -Infinity, all: [] as { pid: number; fields: number[] }[] };

/**
 * Orphans in the sandbox pass to its own init, so no process can leave the tree. With `maxAgeMs`, many sandboxes share
 * one reading of the machine's processes, which is good for measuring but not for killing.
 */
export function measureTree(root: number, maxAgeMs = 0): TreeUsage {
  if (performance.now() - table.readAt >= maxAgeMs) {
    const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
    table = { readAt: performance.now(), all: pids.map((pid) => ({ pid, fields: statFields(pid).map(Number) })) };
  }
  const { all } = table;
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ fields }) => fields[1] === pid));
  const ticks = tree.flatMap(({ fields }) => fields.slice(11, 15));
  const kilobytes = tree.flatMap(({ pid }) =>
    [...readProc(`${pid}/status`).matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)].map((match) => Number(match[1])),
  );
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  return {
    pids: tree.map(({ pid }) => pid),
    memoryBytes: sum(kilobytes) * 1024,
    cpuSeconds: sum(ticks) / TICKS_PER_SECOND,
  };
}
