'use client';

import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { ServerText } from '@/components/text/server-text';
import { Callout } from '@/components/ui/callout';
import { cn } from '@/components/ui/cn';
import { countOf } from '@/components/ui/format';
import type { Decision } from '@/lib/approvals/schemas';
import { type Clash, LIKENESS_WORDS, LIKENESSES } from '@/lib/audit/model/neighbourhood';
import { stageName } from '@/lib/inventory/stages';
import { Disclosure } from '@/components/ui/disclosure';
import { PathGraph, PathList } from './path-graph';
import { Pending } from '@/components/ui/pending';
import { useServer } from './server-context';

const CLASHES_SHOWN = 8;

function Clashes({ clashes, stage }: { clashes: Clash[]; stage: string }): ReactNode {
  if (clashes.length === 0) return null;
  const worstFirst = LIKENESSES.flatMap((one) => clashes.filter(({ likeness }) => likeness === one));
  return (
    <Callout
      tone={worstFirst[0]?.likeness === 'same' ? 'neutral' : 'warning'}
      title={`${countOf(clashes.length, 'name clash', 'name clashes')} in ${stage}`}
    >
      <ul>
        {worstFirst.slice(0, CLASHES_SHOWN).map(({ tool, likeness, other }) => (
          <li key={tool}>
            <ServerText mono text={tool} /> {LIKENESS_WORDS[likeness]} <ServerText mono text={other.tool} /> of{' '}
            <ServerText text={other.server} />
          </li>
        ))}
        {clashes.length > CLASHES_SHOWN && <li>and {clashes.length - CLASHES_SHOWN} more</li>}
      </ul>
    </Callout>
  );
}

/** What these tools would add to the stage under review. */
export function PathPreview({ decision, allowedTools }: { decision: Decision; allowedTools: string[] }): ReactNode {
  const { server } = useServer();
  const body = { revision: decision.revision, stage: decision.stage, allowedTools };
  const query = useApi(
    'POST /servers/{id}/path-previews',
    { id: server.id, body },
    { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS },
  );
  if (!query.data) return <Pending query={query} />;
  const { steps, first, clashes } = query.data;
  const stage = stageName(decision.stage);
  return (
    <div
      aria-busy={query.isPlaceholderData}
      className={cn('space-y-2.5 text-[13px]', query.isPlaceholderData && 'opacity-60')}
    >
      <Clashes clashes={clashes} stage={stage} />
      <p aria-live="polite">
        {steps.length === 0
          ? `These tools open no new path in ${stage}.`
          : `These tools open ${first ? 'the first' : 'new'} paths in ${stage} by which untrusted content could have private data sent out.`}
      </p>
      {steps.length > 0 && (
        <>
          <PathGraph steps={steps} />
          <Disclosure summary="The paths as text">
            <PathList steps={steps} />
          </Disclosure>
        </>
      )}
    </div>
  );
}
