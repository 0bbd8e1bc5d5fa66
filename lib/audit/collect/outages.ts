import path from 'node:path';
import { z } from 'zod';
import { MINUTE, now } from '@/lib/platform/clock';
import { jsonCache } from './json-cache';

export interface Outage {
  /** Why the service is being left alone, or null. */
  reason(): Promise<string | null>;
  begin(reason: string, forMs?: number): Promise<void>;
}

const outageSchema = z.object({ reason: z.string(), until: z.number() });

/** Remembers that a service is down or throttling, so that a fleet waits for it once and not for each package. */
export function outageOf(service: unknown, cacheDir: string): Outage {
  const cache = jsonCache(path.join(cacheDir, 'inspected', 'outages'), outageSchema);
  return {
    async reason() {
      const outage = await cache.read(service);
      return outage && outage.until > now().getTime() ? outage.reason : null;
    },
    begin: (reason, forMs = 5 * MINUTE) => cache.write(service, { reason, until: now().getTime() + forMs }),
  };
}
