import { openSync, readdirSync, readFileSync } from 'node:fs';

const O_CLOEXEC = 0o2000000;

let inherited: Set<number> | undefined;
let devNull: number | undefined;

function survivesExec(descriptor: number): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1'))?.[1] ?? '0';
    return (Number.parseInt(flags, 8) & O_CLOEXEC) === 0;
  } catch {
    // It was the listing's own.
    return false;
  }
}

/**
 * `stdio` for a child that gets this many pipes and nothing else. Whatever started Gatehouse may have left it
 * descriptors, which Node and bubblewrap would both pass on. Node cannot close them for a child, so /dev/null takes
 * their places.
 */
export function onlyPipes(pipes: number): ('pipe' | 'ignore' | number)[] {
  const open = (inherited ??= new Set(readdirSync('/proc/self/fdinfo').map(Number).filter(survivesExec)));
  return Array.from({ length: Math.max(pipes - 1, ...open) + 1 }, (_, descriptor) => {
    if (descriptor < pipes) return 'pipe';
    return open.has(descriptor) ? (devNull ??= openSync('/dev/null', 'r')) : 'ignore';
  });
}
