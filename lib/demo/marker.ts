import { readDataFile } from '@/lib/platform/data-file';

/** In the demo's data folder, and in no other. It can be read before the database is up, and while that is down. */
export const DEMO_FILE = 'gatehouse-demo.txt';

export async function isDemo(): Promise<boolean> {
  return (await readDataFile(DEMO_FILE)) !== null;
}
