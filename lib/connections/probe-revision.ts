import type { OAuthOptions } from '@/lib/audit/collect/oauth/http';
import { signedInIdentity } from '@/lib/audit/collect/oauth/signed-in-identity';
import { staticIdentity } from '@/lib/audit/collect/oauth/static-identity';
import type { TestIdentity } from '@/lib/audit/collect/oauth/test-identity';
import { EVERY_ACCESS_PART, probeAccess } from '@/lib/audit/collect/probe-access';
import type { Access } from '@/lib/audit/model/access';
import type { AccessSetup } from '@/lib/audit/model/access-setup';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { db, type Connection } from '@/lib/platform/db';
import { oauthOptionsOf, type SignedIn } from './collect-signed-in';
import { grantStore } from './grant-store';
import { unseal, type StaticHeaders } from './sealed';

export interface Probed {
  access: Access;
  /** Why the run is incomplete even if every rule had its say. */
  problem: string | null;
  /** The names of stored headers that the server turned away. */
  refusedHeaders: string[];
}

function identityOf(row: Connection, options: OAuthOptions): TestIdentity {
  if (row.method !== 'headers') return signedInIdentity(row, grantStore(row.id), row.origin, options);
  const { headers, badTokens } = unseal<StaticHeaders>(row);
  return staticIdentity(row, headers, badTokens);
}

async function lapseAmong(identities: Connection[]): Promise<string | null> {
  if (identities.length === 0) return null;
  const where = { id: { in: identities.map(({ id }) => id) }, state: 'lapsed' };
  const lapsed = await db().connection.findFirst({ where, select: { name: true }, orderBy: { name: 'asc' } });
  return lapsed && `The sign-in of the test identity ${lapsed.name} has lapsed. Connect it again, or remove it.`;
}

export async function probeRevision(
  signedIn: SignedIn,
  connections: Connection[],
  setup: AccessSetup,
  options: CollectOptions,
): Promise<Probed> {
  const rows = connections.filter(({ purpose }) => purpose === 'test-identity');
  const identities = rows.map((row) => identityOf(row, oauthOptionsOf(options)));
  const access = await probeAccess({ ...signedIn, setup, identities, options }, EVERY_ACCESS_PART);
  const refused = signedIn.collection.failure?.code === 'needs-credentials' && rows.length === connections.length;
  const refusedHeaders = refused ? Object.keys(signedIn.subject.credentials.headers) : [];
  return { access, problem: await lapseAmong(rows), refusedHeaders };
}
