import { afterAll, vi } from 'vitest';
import { moveClock, now } from '@/lib/platform/clock';

// Test files share a process, so each leaves it as it found it.
const environment = { ...process.env };

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  vi.resetConfig();
  for (const name of Object.keys(process.env)) if (!(name in environment)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, environment);
  moveClock(Date.now() - now().getTime());
});
