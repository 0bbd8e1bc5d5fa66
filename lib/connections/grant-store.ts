import { grantSchema, type Grant, type GrantStore } from '@/lib/audit/collect/oauth/grant';
import { SignInError } from '@/lib/audit/collect/oauth/oauth-error';
import { canRenew } from '@/lib/audit/collect/oauth/renew';
import { now } from '@/lib/platform/clock';
import { db, type Connection, type Prisma, type Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { doWork, GATEHOUSE, type Work } from '@/lib/trail/work';
import { aboutOf, seal, unseal } from './sealed';

const NOT_RENEWED = 'The authorization server did not renew the token. It is tried again at the next use.';

export const scopesOf = ({ scopes }: Grant): string[] => [...new Set(scopes.map(storable))].sort();

async function load(tx: Tx, id: string): Promise<{ row: Connection; grant: Grant }> {
  const row = await tx.connection.findUnique({ where: { id } });
  if (!row) throw new SignInError('lapsed', 'The sign-in was removed or replaced meanwhile.');
  return { row, grant: grantSchema.parse(unseal(row)) };
}

/** What a change means to people: columns to show, and an event for all but a routine renewal. */
function noteChange(work: Work, row: Connection, before: Grant, after: Grant): Prisma.ConnectionUpdateInput {
  const about = aboutOf(row);
  if (after.lapsed) {
    const problem = storable(after.lapsed);
    if (!before.lapsed) work.record('connection.lapsed', row.serverId, { ...about, reason: problem });
    return { state: 'lapsed', problem };
  }
  if (after === before && canRenew(after) && after.renewAt <= now().getTime()) {
    if (row.state !== 'failing') work.record('connection.renewal-failed', row.serverId, about);
    return { state: 'failing', problem: NOT_RENEWED };
  }
  const scopes = scopesOf(after);
  if (scopes.join(' ') !== row.scopes.join(' ')) {
    work.record('connection.scopes-changed', row.serverId, { ...about, before: row.scopes, after: scopes });
  }
  return { scopes, state: 'connected', problem: null };
}

/**
 * One connection's grant, under its row's lock. It never takes the server's lock, so a slow authorization server
 * holds up only those who need the same token.
 */
export function grantStore(id: string): GrantStore {
  return {
    read: async () => (await load(db(), id)).grant,
    update: (change) =>
      doWork(GATEHOUSE, async (work) => {
        await work.tx.$executeRaw`SELECT 1 FROM "Connection" WHERE id = ${id} FOR UPDATE`;
        const { row, grant } = await load(work.tx, id);
        const changed = await change(grant);
        const data = { ...noteChange(work, row, grant, changed), ciphertext: seal(row, changed) };
        await work.tx.connection.update({ where: { id }, data, select: { id: true } });
        return changed;
      }),
  };
}
