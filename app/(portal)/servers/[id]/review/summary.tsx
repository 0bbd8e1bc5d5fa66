'use client';

import { ArrowDown, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { cn } from '@/components/ui/cn';
import type { Decision } from '@/lib/approvals/schemas';
import { allowsApproval } from '@/lib/approvals/table/schemas';
import { blockersAnswer, changesAnswer, untestedAnswer, type Answer } from './three-answers';

const MAX_LINES = 3;
const TONES = { success: 'text-success', neutral: '', warning: 'text-warning', danger: 'text-danger' };

function Tile({ question, href, answer }: { question: string; href: string | null; answer: Answer }): ReactNode {
  const { headline, tone, lines } = answer;
  const Arrow = href?.startsWith('#') ? ArrowDown : ArrowRight;
  const shown = lines.slice(0, lines.length > MAX_LINES + 1 ? MAX_LINES : undefined);
  return (
    <div className={cn('relative min-w-0 space-y-1 bg-surface px-4 py-3 text-[13px]', href && 'hover:bg-subtle')}>
      <dt className="text-xs font-medium text-muted">
        {href ? (
          <a href={href} className="flex items-center justify-between after:absolute after:inset-0">
            {question}
            <Arrow aria-hidden className="size-3.5" />
          </a>
        ) : (
          question
        )}
      </dt>
      <dd className={cn('text-sm font-semibold', TONES[tone])}>{headline}</dd>
      {shown.map((line, index) => (
        <dd key={index}>
          <ServerText truncate text={line} limit={200} className={cn(lines.length <= 2 && 'line-clamp-2')} />
        </dd>
      ))}
      {lines.length > shown.length && <dd className="text-muted">and {lines.length - shown.length} more</dd>}
    </div>
  );
}

/** What blocks the verdict, what changed and what was not tested, each linked to its section. */
export function Summary({ decision }: { decision: Decision }): ReactNode {
  const {
    server: { approval },
    hrefOf,
  } = useServer();
  const { verdict, changes, untested } = decision;
  return (
    <dl className="grid gap-px border-t bg-line md:grid-cols-3">
      <Tile
        question="What blocks it"
        href={allowsApproval(verdict) ? '#satisfied' : '#blockers'}
        answer={blockersAnswer(decision)}
      />
      <Tile
        question="What changed"
        href={changes.length > 0 ? '#changes' : approval && hrefOf('history')}
        answer={changesAnswer(decision, approval !== null)}
      />
      <Tile
        question="What was not tested"
        href={untested.length > 0 ? '#untested' : null}
        answer={untestedAnswer(decision)}
      />
    </dl>
  );
}
