import type { AuditSubject, Snapshot } from '@/lib/audit/model/snapshot';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import { digestOf } from '@/lib/platform/hash';
import packageJson from '@/package.json';
import { fakeCredentials } from './world/fake-credentials';

/** Raised whenever the same server could leave another record: new probes, decoys or noise filters. */
const METHOD_VERSION = 3;

/** Stands while a new run would see the same. Secrets stay out of it, as they stay out of the sandbox. */
export function behaviourKey(snapshot: Snapshot, { settings, credentials }: AuditSubject, setup: TestSetup): string {
  const { env, inline } = fakeCredentials(settings, credentials).credentials;
  return digestOf({ method: [packageJson.version, METHOD_VERSION], snapshot: snapshot.digest, env, inline, setup });
}
