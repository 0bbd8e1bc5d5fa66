'use client';

import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { useServer } from '@/components/servers/server-context';
import type { Decision } from '@/lib/approvals/schemas';
import type { TableRow } from '@/lib/approvals/table/schemas';
import { isHosted } from '@/lib/inventory/kinds';
import { SupplyChainTab } from '../supply-chain/supply-chain-tab';
import { EvidenceText } from './evidence-in-place';
import { leastPrivilegeOf, StatedList } from './stated';
import { ToolsToRead } from './tools-to-read';

/** What a sign-off on this row vouches for. */
export function RowMaterial({ row, decision }: { row: TableRow; decision: Decision }): ReactNode {
  const {
    revision: { kind },
    whyNot,
  } = useServer();
  if (row.id === 'least-privilege') {
    return <StatedList className="rounded-md border px-3 py-2.5" items={leastPrivilegeOf(decision.answers, kind)} />;
  }
  if (row.id === 'metadata' && decision.snapshotId) return <ToolsToRead snapshotId={decision.snapshotId} />;
  if (row.id !== 'supply-chain') return null;
  const evidence = row.links.find(({ type }) => type === 'evidence');
  return (
    <>
      {!isHosted(kind) && kind !== 'catalogue' && (
        <Disclosure className="py-1" summary={<span className="link">Read the inspection</span>}>
          <SupplyChainTab />
        </Disclosure>
      )}
      {evidence && !whyNot('evidence:read') && (
        <Disclosure className="py-1" summary={<span className="link">Read the evidence</span>}>
          <EvidenceText id={evidence.id} />
        </Disclosure>
      )}
    </>
  );
}
