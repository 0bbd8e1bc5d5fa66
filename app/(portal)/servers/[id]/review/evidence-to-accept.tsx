'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Pending } from '@/components/servers/pending';
import { ServerText } from '@/components/text/server-text';
import { MAX_TEXT_KIB } from '@/lib/evidence/schemas';
import { EvidenceItem } from '../evidence/evidence-item';

export function EvidenceToAccept({ id }: { id: string }): ReactNode {
  // Its content never changes, and each reading goes into the trail, so it is fetched once.
  const query = useApi('GET /evidence/{id}', { id }, { staleTime: 'static' });
  const evidence = query.data;
  return (
    <div className="space-y-2 px-4 py-3 text-[13px]">
      {evidence ? <EvidenceItem evidence={evidence} /> : <Pending query={query} />}
      {evidence?.text === null && (
        <p className="text-muted">Download it to read it. Only text of up to {MAX_TEXT_KIB} KiB is shown here.</p>
      )}
      {evidence?.text && (
        <div tabIndex={0} className="max-h-72 overflow-y-auto rounded-md border bg-canvas px-3 py-2">
          <ServerText mono={evidence.kind === 'upload'} text={evidence.text} limit={4000} />
        </div>
      )}
    </div>
  );
}
