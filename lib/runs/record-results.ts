import { stillStands } from '@/lib/audit/evaluate/input-digest';
import { isBehaviour } from '@/lib/audit/model/behaviour';
import type { RuleResult } from '@/lib/audit/model/rule';
import { boundedName } from '@/lib/audit/suites/bounded-name';
import { ruleById } from '@/lib/audit/suites/registry';
import type { Test } from '@/lib/behaviour/test-revision';
import { closeFindings } from '@/lib/findings/close-findings';
import { markComparisons } from '@/lib/findings/comparisons';
import { reconcileFindings } from '@/lib/findings/reconcile-findings';
import type { LoadedServer } from '@/lib/inventory/load-server';
import { now } from '@/lib/platform/clock';
import type { Prisma, Result, Tx } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import type { JudgedResult } from '@/lib/supply-chain/judge-inspection';
import { isTurnedOff } from '@/lib/supply-chain/summarise';
import type { Work } from '@/lib/trail/work';

export type ResultAsRead = Pick<Result, 'rule' | 'ruleVersion' | 'inputDigest' | 'exhaustive' | 'expiresAt'>;

export const isCurrent = ({ expiresAt }: Pick<Result, 'expiresAt'>): boolean => !expiresAt || expiresAt > now();

export function standsIn(known: ResultAsRead[], result: RuleResult): boolean {
  const earlier = known.find(({ rule }) => rule === result.rule);
  return earlier !== undefined && isCurrent(earlier) && result.exhaustive && stillStands(earlier, result);
}

/** Whether a run reused a result that an overlapping run has replaced since, and whose findings it therefore lacks. */
export async function reusedReplaced(
  tx: Tx,
  revisionId: string,
  results: RuleResult[],
  asRead: ResultAsRead[],
): Promise<boolean> {
  const stored = await tx.result.findMany({ where: { revisionId } });
  return results.some((result) => standsIn(asRead, result) && !standsIn(stored, result));
}

function untestedTools(test: Test | undefined): Set<string> {
  const tools = isBehaviour(test?.observed) ? test.observed.tools : [];
  return new Set(
    tools
      .filter(({ depth, cutShort }) => cutShort || depth === 'not-tested')
      .map(({ tool }) => storable(boundedName(tool))),
  );
}

/** In SQL, since Prisma takes longer to compile a write of this many rows than the rest of the audit does. */
async function writeResults(tx: Tx, rows: Prisma.ResultCreateManyInput[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "Result" AS r SELECT * FROM json_populate_recordset(NULL::"Result", ${JSON.stringify(rows)}::json)
    ON CONFLICT ("revisionId", rule) DO UPDATE
    SET (suite, outcome, reason, exhaustive, "inputDigest", "ruleVersion", origin, "changedAt") = (excluded.suite,
      excluded.outcome, excluded.reason, excluded.exhaustive, excluded."inputDigest", excluded."ruleVersion",
      excluded.origin, excluded."changedAt")
    WHERE r IS DISTINCT FROM excluded`;
}

/** Brings a revision's results and findings up to date with a run, and says whether any finding changed. */
export async function recordResults(
  work: Work,
  server: LoadedServer,
  revisionId: string,
  { results, test }: { results: JudgedResult[]; test?: Test },
  asRead: ResultAsRead[],
): Promise<boolean> {
  const { tx } = work;
  const stored = await tx.result.findMany({ where: { revisionId } });
  const untested = untestedTools(test);
  const open = await tx.finding.groupBy({ by: ['rule'], where: { revisionId, status: { not: 'resolved' } } });
  const written: Prisma.ResultCreateManyInput[] = [];
  let findingsChanged = false;

  for (const result of results) {
    const { rule, suite, ruleVersion, inputDigest, exhaustive } = result;
    // A reused result came without its findings, so it must close none.
    if (standsIn(asRead, result)) continue;

    const earlier = stored.find((one) => one.rule === rule);
    const outcome = !exhaustive && earlier?.outcome === 'fail' ? 'fail' : result.outcome;
    const reason = result.reason && storable(result.reason);
    const changedAt = earlier?.outcome === outcome ? earlier.changedAt : now();
    const data = { suite, ruleVersion, inputDigest, exhaustive, outcome, reason, origin: 'audit', changedAt };
    written.push({ revisionId, rule, expiresAt: earlier?.expiresAt, ...data });
    // Most rules have nothing to open or close, and so cost no query.
    if (result.findings.length === 0 && !(earlier && open.some((one) => one.rule === rule))) continue;
    const spared = suite === 'runtime' ? untested : new Set<string>();
    // Turning a source off repairs nothing that it has reported.
    const off = result.outcome === 'not-applicable' && isTurnedOff(result.reason);
    const seen = off ? { ...result, exhaustive: false } : result;
    if (await reconcileFindings(work, server, revisionId, seen, spared)) findingsChanged = true;
    if (ruleById(rule)?.reads.includes('approvedTraits')) {
      await markComparisons(tx, revisionId, result, result.comparisons ?? []);
    } else if (rule === 'a2a.card-drift') {
      const all = result.findings.map(({ subject }) => subject);
      await markComparisons(tx, revisionId, result, all);
    }
  }
  if (written.length > 0) await writeResults(tx, written);

  const withdrawn = stored
    .filter(({ rule, origin }) => origin === 'audit' && !results.some((result) => result.rule === rule))
    .map(({ rule }) => rule);
  if (withdrawn.length > 0) {
    await tx.result.deleteMany({ where: { revisionId, rule: { in: withdrawn } } });
    await closeFindings(work, { revisionId, rule: { in: withdrawn } }, 'rule-changed');
  }
  return findingsChanged;
}
