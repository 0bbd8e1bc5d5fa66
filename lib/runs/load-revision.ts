import { db, PREPARED, type Approval, type Result, type Revision, type Server } from '@/lib/platform/db';
import { DEFAULT_POLICY, policySchema, type Policy } from '@/lib/policy/schemas';
import { settingsFrom } from '@/lib/settings/read-settings';
import type { InstallationSettings } from '@/lib/settings/schemas';

type Unread =
  | 'resultSetDigest'
  | 'slow'
  | 'number'
  | 'target'
  | 'savedCatalogueAt'
  | 'lastRunAt'
  | 'lastCompleteAt'
  | 'treeKnown'
  | 'createdAt';

/** Everything that an audit starts from, as it stood at one moment. */
export interface RevisionToAudit extends Omit<Revision, Unread> {
  server: Pick<Server, 'name' | 'stage' | 'accessSetup' | 'liveId' | 'candidateId'> & { isDecoy: boolean };
  approval: Pick<Approval, 'revisionId' | 'footprint' | 'traitsDigest'> | null;
  /** The approved snapshot, packed. */
  baseline: Uint8Array | null;
  /** Of its latest snapshot. */
  contentDigest: string | null;
  /** Those that audits gave. */
  results: Omit<Result, 'revisionId' | 'suite' | 'origin' | 'changedAt'>[];
  /** Most servers have none of these, which saves asking for them. */
  has: Record<'credentials' | 'connections' | 'corrections', boolean>;
  installation: InstallationSettings;
  policy: Policy;
}

type Row = Omit<RevisionToAudit, 'results' | 'installation' | 'policy'> & {
  results: [string, string, string | null, boolean, string, number, string | null][] | null;
  installation: Partial<InstallationSettings> | null;
  policy: unknown;
};

/** One statement, since round trips would be most of what an unchanged server costs. */
export async function loadRevision(id: string): Promise<RevisionToAudit> {
  const [row] = await db().$queryRaw<[Row]>`${PREPARED}
    SELECT v.id, v."serverId", v.kind, v.settings, v."savedCatalogue", v."savedCatalogueBinding", v.epoch,
      v."pinnedSnapshotId", v."snapshotId", v."committedFence", v."lastRunProblem",
      v.programs, v."listingNetwork", v."behaviourSummary", v."behaviourProblem", v."inspectionSummary",
      v."accessPermits", v."accessSummary", v."vendorSbomId",
      json_build_object('name', s.name, 'stage', s.stage, 'accessSetup', s."accessSetup", 'liveId', s."liveId",
        'candidateId', s."candidateId", 'isDecoy', EXISTS (SELECT FROM "Decoy" WHERE "serverId" = s.id)) AS server,
      CASE WHEN a.id IS NOT NULL THEN json_build_object('revisionId', a."revisionId", 'footprint', a.footprint,
        'traitsDigest', a."traitsDigest") END AS approval,
      (SELECT body FROM "Snapshot" WHERE id = a."snapshotId") AS baseline,
      (SELECT "contentDigest" FROM "Snapshot" WHERE id = v."snapshotId") AS "contentDigest",
      (SELECT json_agg(json_build_array(rule, outcome, reason, exhaustive, "inputDigest", "ruleVersion", "expiresAt"))
        FROM "Result" WHERE "revisionId" = v.id AND origin = 'audit') AS results,
      json_build_object(
        'credentials', EXISTS (SELECT FROM "Credential" WHERE "revisionId" = v.id),
        'connections', EXISTS (SELECT FROM "Connection" WHERE "serverId" = s.id),
        'corrections', EXISTS (SELECT FROM "CapabilityCorrection" WHERE "serverId" = s.id)) AS has,
      (SELECT value FROM "Setting" WHERE key = 'installation') AS installation,
      (SELECT body FROM "PolicyVersion" ORDER BY version DESC LIMIT 1) AS policy
    FROM "Revision" v JOIN "Server" s ON s.id = v."serverId" LEFT JOIN "Approval" a ON a.id = s."approvalId"
    WHERE v.id = ${id}`;
  return {
    ...row,
    results: (row.results ?? []).map(([rule, outcome, reason, exhaustive, inputDigest, ruleVersion, expiry]) => ({
      ...{ rule, outcome, reason, exhaustive, inputDigest, ruleVersion },
      expiresAt: expiry ? new Date(expiry) : null,
    })),
    installation: settingsFrom(row.installation),
    policy: row.policy ? policySchema.parse(row.policy) : DEFAULT_POLICY,
  };
}
