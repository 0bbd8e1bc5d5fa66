import { db, type Tx } from '@/lib/platform/db';
import { DEFAULT_RULES, gatewayRulesSchema, type GatewayRules } from './schemas';

export interface VersionedRules {
  /** The server's highest `GatewayRuleSet.version`, or 0 while the defaults apply. */
  version: number;
  rules: GatewayRules;
  authorName: string | null;
  savedAt: string | null;
}

export async function readRules(serverId: string, tx: Tx = db()): Promise<VersionedRules> {
  const row = await tx.gatewayRuleSet.findFirst({ where: { serverId }, orderBy: { version: 'desc' } });
  if (!row) return { version: 0, rules: DEFAULT_RULES, authorName: null, savedAt: null };
  const { version, authorName, body, createdAt } = row;
  return { version, authorName, rules: gatewayRulesSchema.parse(JSON.parse(body)), savedAt: createdAt.toISOString() };
}
