import type { TestProject } from 'vitest/node';
import { startThrowawayCluster } from '@/cli/launcher/postgres/throwaway';
import { migrate } from '@/lib/platform/migrate';

declare module 'vitest' {
  interface ProvidedContext {
    templateUrl: string;
  }
}

/** One PostgreSQL for the whole run. Each test file copies its migrated database. */
export default async function start(project: TestProject) {
  const cluster = await startThrowawayCluster();
  try {
    await migrate(cluster.url);
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  project.provide('templateUrl', cluster.url);
  return cluster.stop;
}
