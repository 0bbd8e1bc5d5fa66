import { resultOf } from '@/lib/audit/evaluate/result-of';
import type { Rule, RuleInput, RuleResult } from '@/lib/audit/model/rule';
import type { LoadedServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import { currentPolicy } from '@/lib/policy/current-policy';
import type { Work } from '@/lib/trail/work';
import { reconcileFindings } from './reconcile-findings';

/** Runs rules that judge live traffic, apart from any audit, on a server whose lock is held. */
export async function recordLiveResults(
  work: Work,
  server: LoadedServer,
  rules: readonly Rule[],
  input: Partial<RuleInput>,
): Promise<RuleResult[]> {
  const { tx } = work;
  const revisionId = server.live.id;
  const { policy } = await currentPolicy(tx);
  const stored = await tx.result.findMany({ where: { revisionId, rule: { in: rules.map(({ id }) => id) } } });
  const results = rules.map((rule) => resultOf(rule, input, policy.severities[rule.id]));
  for (const result of results) {
    const { rule, findings, ...columns } = result;
    const earlier = stored.find((one) => one.rule === rule);
    if (earlier?.outcome !== result.outcome || earlier.ruleVersion !== result.ruleVersion) {
      const data = { ...columns, origin: result.suite, changedAt: now() };
      await tx.result.upsert({
        where: { revisionId_rule: { revisionId, rule } },
        create: { revisionId, rule, ...data },
        update: data,
      });
    }
    await reconcileFindings(work, server, revisionId, result, new Set());
  }
  return results;
}
