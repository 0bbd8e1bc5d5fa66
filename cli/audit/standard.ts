import type { Gate } from '@/lib/audit/gate/hold-to-gate';
import type { Footprint } from '@/lib/audit/model/behaviour';
import type { Traits } from '@/lib/audit/model/inspection';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import type { Problem, Report } from '@/lib/audit/report/report';
import type { Target } from './targets';

export interface Approved {
  snapshot: Snapshot;
  footprint?: Footprint;
  traits?: Traits;
  declaredPrograms?: string[];
}

/** A server to audit, with what it is held to. */
export interface HeldTarget extends Target {
  approved?: Approved;
  /** Present when the release gate's conditions and exceptions apply. */
  gate?: Gate;
}

/** What an audit is measured against: a baseline file, or the portal's approvals. */
export interface Standard {
  targets: HeldTarget[];
  warnings: string[];
  problems: Problem[];
  /** Records the outcome where the standard came from. */
  record?(audited: readonly AuditedServer[], report: Report): Promise<void>;
}
