import { z } from 'zod';
import type { DeployedStage } from '@/lib/inventory/stages';

interface RowDefinition {
  title: string;
  /** The first stage that needs it under the default policy. */
  from: DeployedStage;
  /** Neither policy nor an exception can waive it. */
  fixed?: true;
  /** A reviewer must sign it off. */
  signOff?: true;
  /** What to upload where an audit cannot observe it. */
  evidence?: string;
  /** Its evidence must say how many calls it shows. */
  countsCalls?: true;
}

const DEFINITIONS = {
  audit: { title: 'A complete, current audit', from: 'sandbox', fixed: true },
  owner: { title: 'Named owner', from: 'sandbox', fixed: true },
  artifact: {
    title: 'Artifact identified and pinned',
    from: 'sandbox',
    evidence: 'proof of the exact version or digest that will run',
  },
  metadata: { title: 'Tool metadata and schemas clean and reviewed', from: 'sandbox', signOff: true },
  blockers: { title: 'No exposed secret, no open critical finding', from: 'sandbox', fixed: true },
  'trust-boundary': { title: 'Trust boundary described', from: 'pilot' },
  'worst-outcome': { title: 'Worst outcome stated', from: 'pilot' },
  'supply-chain': {
    title: 'Provenance, dependencies, source and container reviewed',
    from: 'pilot',
    signOff: true,
    evidence: 'a review of its provenance, dependencies, source and container, or the vendor’s statement',
  },
  'high-findings': { title: 'No high finding without an exception', from: 'pilot' },
  'least-privilege': { title: 'Least privilege and managed secrets', from: 'pilot', signOff: true },
  destinations: {
    title: 'Network destinations declared, and none other observed',
    from: 'pilot',
    evidence: 'egress logs or a vendor’s statement that match the declared destinations',
  },
  'dynamic-test': {
    title: 'Fresh dynamic-test evidence for this snapshot',
    from: 'pilot',
    evidence: 'a report of a test that called this version’s tools',
  },
  'audit-logging': {
    title: 'Audit logging verified; every non-human identity has an owner',
    from: 'pilot',
    evidence: 'the log entry of a traced test call',
  },
  rollback: { title: 'Rollback steps and incident contact', from: 'pilot' },
  authorization: {
    title: 'Authorization matrix passes',
    from: 'limited-production',
    evidence: 'results of an authorization test across roles and tenants',
  },
  defences: {
    title: 'Defences fire',
    from: 'limited-production',
    evidence: 'results of tasks that your controls were expected to block',
  },
  'pilot-record': {
    title: 'A clean record in pilot',
    from: 'limited-production',
    evidence: 'a call log from the pilot, with its number of calls',
    countsCalls: true,
  },
  'limited-record': {
    title: 'A clean record in limited production',
    from: 'production',
    evidence: 'a call log from limited production, with its number of calls',
    countsCalls: true,
  },
} satisfies Record<string, RowDefinition>;

export type RowId = keyof typeof DEFINITIONS;

/** The rows of the release decision table. Ids are permanent. */
export const ROWS: Record<RowId, RowDefinition> = DEFINITIONS;
export const ROW_IDS = Object.keys(ROWS) as RowId[];
export const rowIdSchema = z.enum(ROW_IDS);
