'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { urlOf, type Reply } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import { Pending } from '@/components/ui/pending';
import { ServerText } from '@/components/text/server-text';
import { MAX_TEXT_KIB } from '@/lib/evidence/schemas';
import { EvidenceItem } from '../evidence/evidence-item';

/** Its content never changes, and each reading goes into the trail, so it is fetched once. */
function useEvidence(id: string): UseQueryResult<Reply<'GET /evidence/{id}'>> {
  return useApi('GET /evidence/{id}', { id }, { staleTime: 'static' });
}

export function EvidenceText({ id }: { id: string }): ReactNode {
  const query = useEvidence(id);
  if (!query.data) return <Pending query={query} />;
  const { text, kind } = query.data;
  if (text === null) {
    return (
      <p className="text-muted">
        Only text of up to {MAX_TEXT_KIB} KiB is shown here.{' '}
        <a download className="link" href={urlOf('GET /evidence/{id}/content', { id })}>
          Download it to read it
        </a>
      </p>
    );
  }
  return (
    <div tabIndex={0} className="max-h-72 overflow-y-auto rounded-md border bg-canvas px-3 py-2">
      <ServerText mono={kind === 'upload'} text={text} limit={4000} />
    </div>
  );
}

export function EvidenceToAccept({ id }: { id: string }): ReactNode {
  const evidence = useEvidence(id).data;
  return (
    <div className="space-y-2 px-4 py-3 text-[13px]">
      {evidence && <EvidenceItem evidence={evidence} />}
      <EvidenceText id={id} />
    </div>
  );
}
