import type { Capability } from '@/lib/audit/model/capability';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { DecoyKind } from '@/lib/audit/synthetic/decoy/kinds';
import type { DeployedStage } from '@/lib/inventory/stages';
import type { Audience } from './callers/audience';
import type { GatewayRules } from './rules/schemas';

export interface ApprovedTool {
  name: string;
  /** As in the approved snapshot. */
  definition: JsonObject;
  /** Of the whole definition, as in the snapshot's `tools`. */
  schemaHash: string;
  /** With reviewers' corrections. */
  capabilities: Capability[];
}

/**
 * What is in force for one server. It is never edited: a change makes a new object, and until then the same one is
 * handed out, so it and its tools can key a WeakMap.
 */
export interface Route {
  server: { id: string; name: string; ownerId: string | null };
  /** Set for a shipped decoy, which the gateway itself runs. */
  decoy: DecoyKind | null;
  stage: DeployedStage;
  approval: { id: string; revisionId: string; snapshotId: string; expiresAt: Date };
  /** The approved one. Its settings and artifact say what to call or run. */
  snapshot: Snapshot;
  /** Those that the approval allows, by name. */
  tools: ReadonlyMap<string, ApprovedTool>;
  /** The keys of the definitions that the latest audit saw changed or gone. See `policy/definitions.ts`. */
  changed: ReadonlySet<string>;
  rules: GatewayRules;
  audience: Audience;
  /** The approval's policy version, a dot, and the version of the server's gateway rules. */
  policyVersion: string;
  /** The installation's settings for outbound addresses and local paths. */
  allowedRanges: readonly string[];
  allowedRoots: readonly string[];
}
