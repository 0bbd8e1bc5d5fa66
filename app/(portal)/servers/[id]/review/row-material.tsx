'use client';

import type { ReactNode } from 'react';
import { Disclosure } from '@/components/servers/disclosure';
import { useServer } from '@/components/servers/server-context';
import type { Decision } from '@/lib/approvals/schemas';
import type { TableRow } from '@/lib/approvals/table/schemas';
import { isHosted } from '@/lib/inventory/kinds';
import { SupplyChainTab } from '../supply-chain/supply-chain-tab';
import { leastPrivilegeOf, StatedList } from './stated';
import { ToolsToRead } from './tools-to-read';

/** What a sign-off on this row vouches for. */
export function RowMaterial({ row, decision }: { row: TableRow; decision: Decision }): ReactNode {
  const { kind } = useServer().revision;
  if (row.id === 'least-privilege') {
    return <StatedList className="rounded-md border px-3 py-2.5" items={leastPrivilegeOf(decision.answers, kind)} />;
  }
  if (row.id === 'metadata' && decision.snapshotId) return <ToolsToRead snapshotId={decision.snapshotId} />;
  if (row.id !== 'supply-chain' || isHosted(kind) || kind === 'catalogue') return null;
  return (
    <Disclosure className="py-1" summary={<span className="link">Read the inspection</span>}>
      <SupplyChainTab />
    </Disclosure>
  );
}
