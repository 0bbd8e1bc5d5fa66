import type { Settings } from '@/lib/audit/model/launch';
import type { Hazard } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { BehaviourSummary } from '@/lib/behaviour/summary';
import type { LogFacts } from '@/lib/calls/log-facts';
import type { AccessSummary } from '@/lib/connections/summary';
import type { FindingStatus } from '@/lib/findings/lifecycle';
import type { ServerKind } from '@/lib/inventory/kinds';
import type { DeployedStage, Stage } from '@/lib/inventory/stages';
import type { RiskTier, Worksheet } from '@/lib/inventory/worksheet';
import type { Policy } from '@/lib/policy/schemas';
import type { InspectionSummary } from '@/lib/supply-chain/summary';
import type { DefenceFacts } from '@/lib/synthetic/defence-facts';

export interface FindingFact {
  id: string;
  suite: string;
  /** It only says that something differs from the approval. */
  comparison?: boolean;
  hazard: Hazard | null;
  severity: Severity;
  /** With the triage that a candidate would inherit, and without an exception whose date has passed. */
  status: FindingStatus;
  message: string;
  /** It is about a tool that the approval in force does not allow. */
  withheld?: boolean;
  evidenceDigest: string;
}

export interface EvidenceFact {
  id: string;
  title: string;
  rows: string[];
  status: string;
  calls: number | null;
  snapshotDigest: string | null;
  artifactPart: string | null;
  createdAt: Date;
}

/** All that the decision table is computed from. */
export interface Facts {
  now: Date;
  policy: Policy;
  /** The stage being decided. */
  stage: DeployedStage;

  /** Where the server stands; for a suspended one, where it stood. */
  standing: Stage;
  stageSince: Date;
  /** Whether this is the live revision of a deployed server. */
  inUse: boolean;
  /** When the wait for this decision began, if it has. */
  waitingSince: Date | null;

  owner: { name: string; active: boolean } | null;
  riskTier: RiskTier | null;
  worksheet: Worksheet;
  identities: { name: string; owner: string }[];
  record: { incidentContact: string; rollbackSteps: string; deployedBy: string; changeNotice: string };

  kind: ServerKind;
  settings: Settings;
  audit: { covered: boolean; problem: string | null };
  snapshot: Snapshot | null;
  /** The last test of this snapshot in the sandbox. */
  behaviour: BehaviourSummary | null;
  /** What the last audit established of this snapshot's artifact. */
  inspection: InspectionSummary | null;
  /** What the last audit saw of who this snapshot lets in. */
  access: AccessSummary | null;
  /** A reviewer has recorded that it is meant to answer anyone. */
  isPublic: boolean;
  /** Whether the snapshot, or what it reaches for, is other than was approved. */
  changed: boolean;
  /** This snapshot's digest, and those of the earlier ones that it differs from only harmlessly. */
  equivalents: string[];

  findings: FindingFact[];
  /** Of the live revision, which has the traffic, whichever is being decided. */
  telemetryFindings: FindingFact[];
  log: LogFacts;
  defences: DefenceFacts;
  evidence: EvidenceFact[];
  signOffs: { row: string; snapshotDigest: string; answersDigest: string; reviewerName: string }[];
  exceptions: { id: string; row: string | null; covers: string; reason: string; expiresAt: Date }[];
}
