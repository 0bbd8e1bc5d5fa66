import { listServers } from '@/lib/inventory/list-servers';
import { serverQuerySchema } from '@/lib/inventory/schemas';
import { db } from '@/lib/platform/db';
import { SAMPLE_NAMES, SAMPLES } from './samples/fleet';
import type { Demo } from './schemas';
import { readDemoState } from './state';

export async function getDemo(): Promise<Demo> {
  const { samples } = await readDemoState(db());
  const serverId = Object.values(samples).map((state) => state.serverId);
  const { items } = await listServers({ ...serverQuerySchema.parse({}), serverId });
  return {
    samples: SAMPLE_NAMES.flatMap((name) => {
      const { example, shows, fault } = SAMPLES[name];
      const state = samples[name];
      const server = items.find(({ id }) => id === state?.serverId);
      if (!state || !server) return [];
      const present = state.quirks.some((quirk) => fault?.quirks.includes(quirk));
      return { name, example, shows, fault: fault ? { present, repair: fault.repair } : null, server };
    }),
  };
}
