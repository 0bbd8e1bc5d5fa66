import type { ReactNode } from 'react';
import { OutcomeBadge } from '@/components/status/outcome-badge';
import { ServerText } from '@/components/text/server-text';
import { useApi } from '@/components/api/hooks';
import type { Check } from '@/lib/runs/schemas';

const WORST_FIRST: Check['outcome'][] = ['fail', 'error', 'skipped', 'pass', 'not-applicable'];
const WORDS: Record<Check['outcome'], string> = {
  fail: 'failed',
  error: 'errored',
  skipped: 'skipped',
  pass: 'passed',
  'not-applicable': 'not applicable',
};

export function summarizeChecks(checks: readonly Check[]): string {
  return WORST_FIRST.flatMap((outcome) => {
    const count = checks.filter((check) => check.outcome === outcome).length;
    return count > 0 ? `${count} ${WORDS[outcome]}` : [];
  }).join(', ');
}

/** Rules of one suite that were left out for one reason, as all runtime rules are on a hosted server, share a row. */
function grouped(checks: readonly Check[]): { check: Check; count: number }[] {
  const groups = new Map<string, { check: Check; count: number }>();
  for (const check of WORST_FIRST.flatMap((outcome) => checks.filter((one) => one.outcome === outcome))) {
    const { rule, suite, outcome, reason } = check;
    const shared = outcome === 'not-applicable' || outcome === 'skipped';
    const key = shared ? [suite, outcome, reason].join() : rule;
    groups.set(key, { check, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()];
}

export function CheckList({ checks }: { checks: readonly Check[] }): ReactNode {
  const rules = useApi('GET /rules', {}, { staleTime: Infinity }).data?.items;
  return (
    <ul aria-label="Rule results" className="divide-y text-[13px]">
      {grouped(checks).map(({ check, count }) => (
        <li key={check.rule} className="flex items-start justify-between gap-3 py-2">
          <div className="min-w-0">
            {count === 1 && <span className="text-muted">Looks for: </span>}
            {count > 1 ? `${count} rules` : (rules?.find(({ id }) => id === check.rule)?.title ?? check.rule)}
            <span className="ml-2 text-xs text-muted">{check.suite}</span>
            {check.reason && <ServerText text={check.reason} limit={200} className="block text-xs text-muted" />}
          </div>
          <OutcomeBadge outcome={check.outcome} />
        </li>
      ))}
    </ul>
  );
}
