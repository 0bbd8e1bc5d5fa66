'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { useList } from '@/components/lists/use-list';
import { AddEvidenceDialog } from '@/components/servers/add-evidence-dialog';
import { ImportScanButton } from '@/components/servers/import-scan-button';
import { PagedCard } from '@/components/lists/paged-card';
import { useServer } from '@/components/servers/server-context';
import { useCursor } from '@/components/lists/use-cursor';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { EvidenceItem } from './evidence-item';

function EvidenceLists(): ReactNode {
  const {
    server: { id },
    revision,
    whyNot,
  } = useServer();
  const [adding, setAdding] = useState(false);
  const addedPage = useCursor();
  const runPage = useCursor('runCursor');
  const options = { placeholderData: keepPreviousData, refetchInterval: IDLE_POLL_MS };
  const added = useList(
    'GET /servers/{id}/evidence',
    { id, query: { ...addedPage.query, kind: ['upload', 'statement'] } },
    options,
  );
  const output = useList('GET /servers/{id}/evidence', { id, query: { ...runPage.query, kind: ['run'] } }, options);
  const refusal =
    whyNot('evidence:add') ??
    (!revision.snapshot && 'Evidence is bound to a snapshot, so an audit has to list the tools first.');
  return (
    <div className="space-y-5">
      <PagedCard
        title="Files and statements"
        description="For what an audit cannot observe. Each counts once a reviewer accepts it."
        actions={
          <>
            <ImportScanButton />
            <Button variant="primary" disabledReason={refusal} onClick={() => setAdding(true)}>
              Add evidence
            </Button>
          </>
        }
        noun="item"
        query={added}
        pager={addedPage.pager}
        empty="Nothing has been added. The Review tab shows which criteria need evidence."
        render={(evidence) => <EvidenceItem evidence={evidence} />}
      />
      <PagedCard
        title="Audit output"
        description="Kept whenever an audit sees something new."
        noun="item"
        query={output}
        pager={runPage.pager}
        empty="No audit has left output yet."
        render={(evidence) => <EvidenceItem evidence={evidence} />}
      />
      {adding && <AddEvidenceDialog onClose={() => setAdding(false)} />}
    </div>
  );
}

export function EvidenceTab(): ReactNode {
  if (!useServer().whyNot('evidence:read')) return <EvidenceLists />;
  return (
    <EmptyState
      icon={Lock}
      title="Evidence is restricted"
      description="It can hold logs and vendors’ reports, so only this server’s owner and reviewers can read it. The Review tab shows which criteria it meets."
    />
  );
}
