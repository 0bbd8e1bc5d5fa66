import pLimit from 'p-limit';
import { isBehaviour } from '@/lib/audit/model/behaviour';
import type { Neighbourhood } from '@/lib/audit/model/neighbourhood';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { neighbourhoodsAmong } from '@/lib/audit/suites/exfiltration/neighbours/among';
import { type AuditOptions, type Collected, collectServer, judgeServer } from './audit-server';
import type { HeldTarget } from './standard';

const SERVERS_AT_ONCE = 4;

interface Started {
  target: HeldTarget;
  collecting: Promise<Collected>;
}

async function neighbourhoodsOf(config: Started[], { suites }: AuditOptions): Promise<Map<string, Neighbourhood>> {
  if (config.length < 2 || !suites.includes('exfiltration')) return new Map();
  const collections = await Promise.all(config.map(({ collecting }) => collecting));
  return neighbourhoodsAmong(
    config.flatMap(({ target }, at) => {
      const { snapshot, behaviour: observed } = collections[at] ?? {};
      const behaviour = isBehaviour(observed) ? observed : undefined;
      return snapshot ? [{ name: target.subject.name, catalogue: snapshot.catalogue, behaviour }] : [];
    }),
  );
}

/** One audit per target. The servers of a config are neighbours, so they are judged once all of them are listed. */
export function auditTargets(targets: readonly HeldTarget[], options: AuditOptions): Promise<AuditedServer>[] {
  const [toCollect, toJudge] = [pLimit(SERVERS_AT_ONCE), pLimit(SERVERS_AT_ONCE)];
  const started = targets.map((target) => ({
    target,
    collecting: toCollect(collectServer, target, options),
  }));
  const byConfig = new Map<string, Promise<Map<string, Neighbourhood>>>();

  return started.map(async ({ target, collecting }) => {
    const collection = await collecting;
    const { typed, subject } = target;
    const among =
      byConfig.get(typed) ??
      neighbourhoodsOf(
        started.filter((other) => other.target.typed === typed),
        options,
      );
    byConfig.set(typed, among);
    return toJudge(judgeServer, target, collection, (await among).get(subject.name), options);
  });
}
