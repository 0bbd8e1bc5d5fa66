import pLimit from 'p-limit';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { Collection, Snapshot } from '@/lib/audit/model/snapshot';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { neighbourhoodsAmong } from '@/lib/audit/suites/exfiltration/neighbours/among';
import { type AuditOptions, collectServer, judgeServer } from './audit-server';
import type { Target } from './targets';

const SERVERS_AT_ONCE = 4;

interface Started {
  target: Target;
  collecting: Promise<Collection>;
}

async function neighbourhoodsOf(config: Started[], { suites }: AuditOptions): Promise<Map<string, Neighbourhood>> {
  if (config.length < 2 || !suites.includes('exfiltration')) return new Map();
  const collections = await Promise.all(config.map(({ collecting }) => collecting));
  return neighbourhoodsAmong(
    config.flatMap(({ target }, at) => {
      const catalogue = collections[at]?.snapshot?.catalogue;
      return catalogue ? [{ name: target.subject.name, catalogue }] : [];
    }),
  );
}

/** One audit per target. The servers of a config are neighbours, so they are judged once all of them are listed. */
export function auditTargets(
  targets: readonly Target[],
  baselines: readonly (Snapshot | null)[],
  options: AuditOptions,
): Promise<AuditedServer>[] {
  const [toCollect, toJudge] = [pLimit(SERVERS_AT_ONCE), pLimit(SERVERS_AT_ONCE)];
  const started = targets.map((target) => ({ target, collecting: toCollect(collectServer, target, options) }));
  const byConfig = new Map<string, Promise<Map<string, Neighbourhood>>>();

  return started.map(async ({ target, collecting }, at) => {
    const collection = await collecting;
    const { typed, subject } = target;
    const among =
      byConfig.get(typed) ??
      neighbourhoodsOf(
        started.filter((other) => other.target.typed === typed),
        options,
      );
    byConfig.set(typed, among);
    const context = { approved: baselines[at] ?? null, neighbourhood: (await among).get(subject.name) };
    return toJudge(judgeServer, target, collection, context, options);
  });
}
