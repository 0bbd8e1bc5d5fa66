import { db, type PolicyVersion as StoredVersion, type Tx } from '@/lib/platform/db';
import { DEFAULT_POLICY, policySchema, type PolicyVersion } from './schemas';

const BUILT_IN: PolicyVersion = {
  version: 1,
  policy: DEFAULT_POLICY,
  note: 'The default policy.',
  authorName: 'Gatehouse',
  createdAt: null,
};

function versionView({ version, body, note, authorName, createdAt }: StoredVersion): PolicyVersion {
  return { version, policy: policySchema.parse(body), note, authorName, createdAt: createdAt.toISOString() };
}

export async function currentPolicy(tx: Tx = db()): Promise<PolicyVersion> {
  const latest = await tx.policyVersion.findFirst({ orderBy: { version: 'desc' } });
  return latest ? versionView(latest) : BUILT_IN;
}

export async function listPolicies(): Promise<PolicyVersion[]> {
  return [...(await db().policyVersion.findMany({ orderBy: { version: 'desc' } })).map(versionView), BUILT_IN];
}
