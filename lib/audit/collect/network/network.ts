import type { Internet, Zone } from '@/lib/audit/model/behaviour';
import type { SandboxSpec } from '../sandbox/spec';

/** What arrived, whole up to a bound, and not yet searched for decoys. */
export type Traffic =
  | { type: 'lookup'; host: string }
  | { type: 'request'; method: string; url: string; host: string; zone: Zone; headers: string; body: Buffer }
  /** Anything but HTTP. */
  | { type: 'stream'; host: string; port: number; zone: Zone; data: Buffer };

/** What the fake internet's answers hold. */
export interface Contents {
  page: string;
  internal: string;
  metadata: string;
}

/** A network namespace with no route out, in which every name resolves and the usual ports answer. */
export interface FakeInternet {
  /** The spec with the namespace, its resolver and the throwaway certificate authority added. */
  connect(spec: SandboxSpec): SandboxSpec;
  /** Failing, public hosts still record what they are sent and then break the connection. The decoy services stay up. */
  set(internet: Internet): void;
  /** What has arrived since the last time. */
  drain(): Promise<Traffic[]>;
  /** The name that an address was given out for, and its zone. */
  describe(address: string): { host: string; zone: Zone };
  close(): Promise<void>;
}
