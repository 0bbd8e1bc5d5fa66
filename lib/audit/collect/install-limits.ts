import { MINUTE } from '@/lib/platform/clock';
import { MEGABYTE } from './limits';
import type { Limits } from './sandbox/spec';

/** For each step of an install, npm's or pip's. */
export const INSTALL_TIMEOUT_MS = 15 * MINUTE;

/** Enough to compile native code. */
export const BUILD_LIMITS: Limits = {
  memoryBytes: 3072 * MEGABYTE,
  cpuSeconds: 900,
  processes: 512,
  diskBytes: 1024 * MEGABYTE,
};
