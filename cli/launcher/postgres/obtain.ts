import { findInstalled, type Binaries, type Need } from './installed';

export async function obtainBinaries(need: Need): Promise<Binaries> {
  const installed = findInstalled(need);
  if (!installed) throw new Error('PostgreSQL is not installed.');
  return installed;
}
