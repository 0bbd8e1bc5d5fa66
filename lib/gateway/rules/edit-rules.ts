import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { refusal, type Actor } from '@/lib/access/permissions';
import { loadServer, lockServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork, type Work } from '@/lib/trail/work';
import { checkRules } from './check-rules';
import { knownTools } from './known-tools';
import { readRules } from './read-rules';
import type { GatewayRules, rulesInputSchema, RulesView } from './schemas';

export async function getRules(actor: Actor, serverId: string): Promise<RulesView> {
  const tools = await knownTools(db(), await loadServer(db(), serverId));
  return { ...(await readRules(serverId)), tools, refusal: refusal(actor, 'gateway-rules:edit') };
}

/** By name, so that the trail says which tool changed, and order is no change. */
function comparable({ tools, off, ...rest }: GatewayRules): object {
  const byName = Object.fromEntries(tools.map(({ tool, ...own }) => [tool, own]));
  return { ...rest, defencesOff: [...new Set(off)].sort(), tools: byName };
}

/** Adds a version unless nothing differs. The caller holds the server's lock. */
export async function storeRules(work: Work, serverId: string, rules: GatewayRules, reason: string): Promise<void> {
  const saved = await readRules(serverId, work.tx);
  const changes = fieldChanges(comparable(saved.rules), comparable(rules));
  if (changes.length === 0) return;
  const version = saved.version + 1;
  await work.tx.gatewayRuleSet.create({
    data: { serverId, version, body: JSON.stringify(rules), authorName: work.author.name, createdAt: now() },
  });
  work.record('gateway-rules.changed', serverId, { version, changes, reason });
}

export async function saveRules(
  actor: Actor,
  serverId: string,
  { version, rules, reason }: z.output<typeof rulesInputSchema>,
): Promise<RulesView> {
  authorize(actor, 'gateway-rules:edit');
  await doWork(actor, async (work) => {
    const server = await lockServer(work.tx, serverId);
    const saved = await readRules(serverId, work.tx);
    if (saved.version !== version) {
      const since = `These rules are at version ${saved.version}, and you edited version ${version}.`;
      throw new AppError('conflict', `${since} Look at what changed, then save again.`);
    }
    checkRules(rules, saved.rules, await knownTools(work.tx, server));
    await storeRules(work, serverId, rules, reason);
  });
  return getRules(actor, serverId);
}
