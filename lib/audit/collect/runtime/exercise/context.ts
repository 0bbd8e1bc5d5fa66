import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { SandboxSpec } from '../../sandbox/spec';
import type { Redactor } from '../../secrets/redact';
import type { Lab } from '../lab/lab';
import type { ObserveOptions } from '../observe-behaviour';
import type { World } from '../world/world';

export type Arguments = Record<string, unknown>;

/** What stays the same throughout one run. */
export interface Context {
  lab: Lab;
  /** As installed, before the world furnished it. */
  spec: SandboxSpec;
  world: World;
  snapshot: Snapshot;
  redactor: Redactor;
  credentialNames: string[];
  options: CollectOptions & ObserveOptions;
}
