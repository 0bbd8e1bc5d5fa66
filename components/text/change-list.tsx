'use client';

import { useState, type ReactNode } from 'react';
import { SeverityBadge } from '@/components/status/severity-badge';
import { Button } from '@/components/ui/button';
import { countOf } from '@/components/ui/format';
import type { Change } from '@/lib/audit/model/change';
import { atLeast, SEVERITIES } from '@/lib/audit/model/severity';
import { ChangeRow } from './change-row';

const MAX_OPEN = 10;
const HARMLESS_SHOWN = 10;
const STEP = 200;
const FEW = 3;

/** With `folded`, even a few changes start as one line each. */
export function ChangeList({ changes, folded }: { changes: readonly Change[]; folded?: boolean }): ReactNode {
  const [steps, setSteps] = useState(0);
  if (changes.length === 0) return <p className="text-muted">Nothing has changed.</p>;
  const groups = SEVERITIES.map((severity) => ({
    severity,
    members: changes.filter((change) => change.severity === severity),
  })).filter(({ members }) => members.length > 0);
  const sorted = groups.flatMap(({ members }) => members);
  const serious = changes.filter((change) => atLeast(change.severity, 'medium')).length;
  const tools = new Set(changes.flatMap((change) => change.tool ?? [])).size;
  const shown = Math.min(serious + HARMLESS_SHOWN, STEP) + steps * STEP;
  const remaining = sorted.slice(shown);
  const opened = changes.length <= FEW && !folded ? FEW : Math.min(serious, MAX_OPEN);
  return (
    <div className="min-w-0 overflow-hidden rounded-lg border bg-surface">
      <div className="flex flex-wrap items-center gap-1.5 border-b bg-canvas/60 px-3 py-2 text-[13px]">
        <span className="mr-auto font-medium">
          {countOf(changes.length, 'change')}
          {tools > 0 && <span className="font-normal text-muted"> · {countOf(tools, 'tool')} affected</span>}
        </span>
        {groups.map(({ severity, members }) => (
          <SeverityBadge key={severity} severity={severity} count={members.length} />
        ))}
      </div>
      <ul className="divide-y">
        {sorted.slice(0, shown).map((change, index) => (
          <ChangeRow
            key={`${index}:${change.area}:${change.tool}:${change.severity}`}
            change={change}
            startsOpen={index < opened}
          />
        ))}
      </ul>
      {remaining[0] && (
        <div className="flex flex-wrap items-center justify-between gap-2 border-t px-3 py-2 text-xs text-muted">
          {countOf(remaining.length, 'more change')}, none graded above {remaining[0].severity}
          <Button size="sm" onClick={() => setSteps(steps + 1)}>
            Show {Math.min(remaining.length, STEP)} more
          </Button>
        </div>
      )}
    </div>
  );
}
