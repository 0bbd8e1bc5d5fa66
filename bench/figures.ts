import { cpus, loadavg } from 'node:os';

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export function printMachine(): void {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}\n`);
}

export function printRow(...cells: unknown[]): void {
  console.log(`| ${cells.map((cell) => cell || '–').join(' | ')} |`);
}

export function printHeader(...titles: string[]): void {
  printRow(...titles);
  console.log(`|${'---|'.repeat(titles.length)}`);
}
