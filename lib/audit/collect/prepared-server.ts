import type { Step } from '@/lib/audit/model/behaviour';
import type { Artifact } from '@/lib/audit/model/snapshot';
import type { Contents } from './contents/contents';
import type { SandboxSpec } from './sandbox/spec';

/** A local server whose code has been identified. None of it has run. */
export interface PreparedServer {
  artifact: Artifact;
  /** Its own files. Needs no sandbox. */
  contents?(): Promise<Contents>;
  /** Makes it ready to start. Needs a working sandbox, for install scripts. */
  install(): Promise<SandboxSpec>;
  /**
   * The same version with the dependencies of its release day, for when today's break it. `settle` records whether
   * they worked better. Absent for a pinned tree, and null where there is nothing else to try.
   */
  asReleased?(): Promise<{ server: PreparedServer; settle(better: boolean): Promise<void> } | null>;
  /** What its install scripts do, watched on a throwaway copy. Absent where installing runs none of its code. */
  observeInstall?(): Promise<Step[]>;
}

/** Enough to inspect a server, though not to start it. */
export interface IdentifiedServer extends Pick<PreparedServer, 'artifact' | 'contents'> {
  /** Its dependencies could not be resolved, so having no lockfile does not mean that it has none. */
  isUnresolved?: boolean;
}
