'use client';

import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { DEPTHS } from '@/lib/audit/model/behaviour';
import { SEVERITIES } from '@/lib/audit/model/severity';
import type { TestView } from '@/lib/behaviour/schemas';
import { FindingLinks } from './finding-links';
import { useTimeline } from './use-timeline';

type Tool = TestView['tools'][number];

const TONES = { probed: 'neutral', partial: 'info', 'not-tested': 'warning' } as const;
const FIRST_SHOWN = 8;
const MORE_SHOWN = 100;

/** Gaps in the test come first, as nothing else shows them, and then the worst findings. */
function urgency({ findings: [worst], depth }: Tool): number {
  if (depth === 'not-tested') return -1;
  return worst ? SEVERITIES.indexOf(worst.severity) : SEVERITIES.length + Number(depth === 'probed');
}

export function DepthCard({ tools }: { tools: Tool[] }): ReactNode {
  const { hrefOf } = useServer();
  const { show } = useTimeline();
  const [shown, setShown] = useState(FIRST_SHOWN);
  const sorted = tools.toSorted((a, b) => urgency(a) - urgency(b));
  return (
    <div id="depth">
      <Card
        flush
        title="How deep the test got"
        description="A tool that refused every valid call was not tested. Sample arguments and seed files get calls further."
        actions={
          <Button asChild>
            <Link href={`${hrefOf('settings')}#samples`}>Add samples</Link>
          </Button>
        }
      >
        <ul aria-label="Depth by tool" className="divide-y text-[13px]">
          {sorted.slice(0, shown).map(({ tool, depth, reason, validCalls, accepted, probes, findings }, index) => (
            <li key={index} className="space-y-1.5 px-4 py-2.5">
              <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
                <button type="button" className="link min-w-0 text-left" onClick={() => show({ tool })}>
                  <ServerText mono truncate text={tool} />
                </button>
                <Badge tone={TONES[depth]}>{DEPTHS[depth]}</Badge>
                <span className="text-xs text-muted max-sm:basis-full sm:ml-auto">
                  {accepted} of {countOf(validCalls, 'valid call')} accepted · {countOf(probes, 'probe')}
                </span>
              </div>
              {reason && <ServerText text={reason} limit={300} className="block text-xs text-muted" />}
              <FindingLinks findings={findings} />
            </li>
          ))}
          {tools.length === 0 && <li className="px-4 py-3 text-muted">It listed no tool to call.</li>}
        </ul>
        {tools.length > shown && (
          <div className="border-t px-2 py-1.5">
            <Button size="sm" variant="ghost" onClick={() => setShown(shown + MORE_SHOWN)}>
              Show {countOf(Math.min(MORE_SHOWN, tools.length - shown), 'more tool')}
            </Button>
          </div>
        )}
      </Card>
    </div>
  );
}
