import { readdirSync, readFileSync } from 'node:fs';

export interface TreeUsage {
  pids: number[];
  memoryBytes: number;
  cpuSeconds: number;
}

const TICKS_PER_SECOND = 100;

/** A process may end between being listed and being read. */
function readProc(file: string): string {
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

/** Orphans in the sandbox pass to its own init, so no process can leave the tree. */
export function measureTree(root: number): TreeUsage {
  const all = readdirSync('/proc')
    .map(Number)
    .filter(Number.isInteger)
    .map((pid) => ({ pid, fields: statFields(pid).map(Number) }));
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
