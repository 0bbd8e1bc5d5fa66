import { isWorthTouching } from '@/lib/access/actor';
import { now } from '@/lib/platform/clock';
import { db, type GatewayToken } from '@/lib/platform/db';
import { sha256 } from '@/lib/platform/hash';
import { log } from '@/lib/platform/log';
import { freshCache } from '../fresh-cache';
import type { Caller } from './caller';
import { TOKEN_FORM } from './mint-token';

type Row = Omit<Caller, 'actor' | 'workload' | 'kind'> &
  Pick<GatewayToken, 'expiresAt' | 'lastUsedAt'> & { email: string | null };

/** One statement, because it runs every second or two for each token in use. */
async function readToken(hash: string): Promise<{ caller: Caller; expiresAt: Date } | null> {
  const [row] = await db().$queryRaw<Row[]>`
    SELECT t.id AS "tokenId", t."expiresAt", t."lastUsedAt", u.email,
      coalesce(u.id, w.id) AS id, coalesce(u.name, w.name) AS name, coalesce(u.tenant, w.tenant) AS tenant,
      coalesce(u.groups, w.groups, '{}') AS groups, coalesce(w.synthetic, false) AS synthetic,
      ARRAY(SELECT DISTINCT "serverId" FROM "SyntheticPass" WHERE w.synthetic) AS passes
    FROM "GatewayToken" t
    LEFT JOIN "User" u ON u.id = t."userId"
    LEFT JOIN "Workload" w ON w.id = t."workloadId"
    WHERE t."tokenHash" = ${hash} AND coalesce(u.id, w.id) IS NOT NULL
      AND u."disabledAt" IS NULL AND w."disabledAt" IS NULL`;
  if (!row || row.expiresAt <= now()) return null;

  const { expiresAt, lastUsedAt, email, ...known } = row;
  if (isWorthTouching(lastUsedAt)) {
    db()
      .gatewayToken.updateMany({ where: { id: row.tokenId }, data: { lastUsedAt: now() } })
      .catch((error: unknown) => log.warn({ err: error }, 'A gateway token’s last use was not recorded'));
  }
  const caller: Caller =
    email === null
      ? { ...known, kind: 'workload', actor: null, workload: row.name }
      : { ...known, kind: 'person', actor: email, workload: null };
  return { caller, expiresAt };
}

const tokens = freshCache(readToken);

/**
 * Null for a token that is unknown, expired or revoked, or whose holder is disabled. Rejects when the database has
 * not confirmed the token for 5 s: deny the call as `unavailable`.
 */
export async function authenticate(token: string): Promise<Caller | null> {
  if (!TOKEN_FORM.test(token)) return null;
  const known = await tokens.get(sha256(token));
  return known && known.expiresAt > now() ? known.caller : null;
}
