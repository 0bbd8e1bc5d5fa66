import { isUnfinished, type Suite } from '@/lib/audit/model/rule';
import type { AuditedServer } from '@/lib/audit/report/build-report';
import { isInspectionRule } from '@/lib/audit/suites/is-inspection-rule';

/**
 * A file that cannot be parsed, or a very long history, is no reason to fail a pipeline that never asked for these
 * suites. Such a check stays skipped and is shown as unknown. It counts at the gate, and where `--suite` names it.
 */
export function excuseGaps(server: AuditedServer, named: readonly Suite[]): AuditedServer {
  if (server.gate) return server;
  const results = server.results.map((result) => {
    const isAskedFor = named.includes(result.suite) && result.suite !== 'drift';
    const isExcused = isUnfinished(result) && result.outcome !== 'error' && isInspectionRule(result.rule);
    return isExcused && !isAskedFor ? { ...result, optional: true } : result;
  });
  return { ...server, results };
}
