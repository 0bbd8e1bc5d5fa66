'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { ExportButton } from '@/components/lists/export-button';
import { TableFallback } from '@/components/lists/table-fallback';
import { useList } from '@/components/lists/use-list';
import { TokenTable } from '@/components/tokens/token-table';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import type { TokenView } from '@/lib/access/schemas';
import { CreateTokenDialog } from './create-token-dialog';

const SCOPES: Column<TokenView> = {
  key: 'scopes',
  header: 'Scopes',
  cell: ({ scopes }) => (
    <div className="flex flex-wrap gap-1">
      {scopes.map((scope) => (
        <Badge key={scope}>{scope}</Badge>
      ))}
    </div>
  ),
};

export function TokensCard(): ReactNode {
  const tokens = useList('GET /tokens', {});
  const revoke = useAction('DELETE /tokens/{id}');
  const [creating, setCreating] = useState(false);

  return (
    <Card
      flush
      title="API tokens"
      description="A token acts as you, within its scopes. It can never approve a stage."
      actions={
        <>
          <ExportButton list={tokens} />
          <Button onClick={() => setCreating(true)}>
            <Plus aria-hidden />
            New token
          </Button>
        </>
      }
    >
      <TokenTable
        label="API tokens"
        nameHeader="Name"
        extra={SCOPES}
        tokens={tokens.data?.items}
        readAt={tokens.dataUpdatedAt}
        loading={tokens.isPending}
        consequence="Whatever uses this token stops working at once."
        onRevoke={(id) => revoke.mutateAsync({ id })}
        empty={
          <TableFallback query={tokens}>
            <EmptyState
              icon={KeyRound}
              title="No tokens"
              description="Create one to call Gatehouse from a script or a pipeline."
            />
          </TableFallback>
        }
      />
      {creating && <CreateTokenDialog onClose={() => setCreating(false)} />}
    </Card>
  );
}
