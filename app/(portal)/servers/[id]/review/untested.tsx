'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { TABS, useServer, type Tab } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import type { Untested, UntestedGroup } from '@/lib/approvals/schemas';

const TAB_OF: Partial<Record<UntestedGroup, Tab>> = {
  checks: 'audits',
  catalogue: 'tools',
  tools: 'behaviour',
  code: 'supply-chain',
  access: 'access',
};

function Gap({ gap: { group, summary, reason, names } }: { gap: Untested }): ReactNode {
  const { hrefOf } = useServer();
  const tab = TAB_OF[group];
  return (
    <li className="flex items-baseline gap-4">
      <div className="min-w-0 flex-1">
        <span className="font-medium">{summary}.</span> <ServerText text={reason} limit={400} className="inline" />
        {names.length > 0 && <ServerText text={names.join(' · ')} limit={240} className="block text-xs text-muted" />}
      </div>
      {tab && (
        <Link prefetch={false} className="link shrink-0 text-xs" href={hrefOf(tab)}>
          {TABS[tab]}
        </Link>
      )}
    </li>
  );
}

function Gaps({ gaps }: { gaps: Untested[] }): ReactNode {
  return (
    <ul className="space-y-2.5 empty:hidden">
      {gaps.map((gap) => (
        <Gap key={gap.summary + gap.reason} gap={gap} />
      ))}
    </ul>
  );
}

export function UntestedCard({ untested }: { untested: Untested[] }): ReactNode {
  if (untested.length === 0) return null;
  const inapplicable = untested.filter(({ group }) => group === 'not-applicable');
  const count = inapplicable.flatMap(({ names }) => names).length;
  return (
    <Card title="What was not tested">
      <div className="space-y-3 text-[13px]">
        <Gaps gaps={untested.filter((gap) => !inapplicable.includes(gap))} />
        {count > 0 && (
          <Disclosure summary={`${countOf(count, 'check')} did not apply, or had no set-up`}>
            <Gaps gaps={inapplicable} />
          </Disclosure>
        )}
      </div>
    </Card>
  );
}
