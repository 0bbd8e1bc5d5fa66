import { NO_ACCESS_SETUP, type AccessSetup } from '@/lib/audit/model/access-setup';
import type { Permits } from './schemas';

/** The part of the set-up that holds for every revision. */
export type StoredSetup = Pick<AccessSetup, 'cases' | 'otherResource' | 'cardKeys'>;

export function storedSetupOf({ accessSetup }: { accessSetup: string | null }): StoredSetup {
  return accessSetup ? JSON.parse(accessSetup) : { cases: [], cardKeys: [] };
}

export function permitsOf(revision: { accessPermits: unknown }): Permits | null {
  return revision.accessPermits as Permits | null;
}

export function accessSetupOf(
  server: { accessSetup: string | null },
  revision: { accessPermits: unknown },
): AccessSetup {
  const { isPublic, optIns, testInstance } = permitsOf(revision) ?? NO_ACCESS_SETUP;
  return { ...storedSetupOf(server), isPublic, optIns, testInstance };
}
