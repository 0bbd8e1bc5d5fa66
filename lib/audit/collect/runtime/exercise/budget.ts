import { cpus, loadavg } from 'node:os';

const LEAST_MS = 20_000;
const PER_TOOL_MS = 1300;
const MOST_MS = 180_000;
const MOST_STRETCH = 3;

/** The time of one run. */
export class Budget {
  /** How much longer everything may take because the machine is busy, so that depth depends little on load. */
  readonly stretch = Math.min(MOST_STRETCH, Math.max(1, (loadavg()[0] ?? 0) / (cpus().length || 1) - 0.5));
  private readonly startedAt = performance.now();
  readonly totalMs: number;

  constructor(tools: number, givenMs?: number) {
    this.totalMs = givenMs ?? Math.min(MOST_MS, Math.max(LEAST_MS, tools * PER_TOOL_MS) * this.stretch);
  }

  left(): number {
    return this.totalMs - (performance.now() - this.startedAt);
  }

  /** For work that the budget does not cut. A hostile server must still not hold a worker for ever. */
  leftAtMost(): number {
    return this.left() + MOST_MS;
  }
}
