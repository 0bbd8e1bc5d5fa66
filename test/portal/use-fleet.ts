import { afterEach, beforeAll } from 'vitest';
import { startFleet, type Fleet } from './fleet';

/** One company for the file, whose servers are retired after each test. */
export function useFleet(): Fleet {
  const fleet = {} as Fleet;
  beforeAll(async () => void Object.assign(fleet, await startFleet()));
  afterEach(() => fleet.clear());
  return fleet;
}
