'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { ExportButton } from '@/components/lists/export-button';
import { TableFallback } from '@/components/lists/table-fallback';
import { useList } from '@/components/lists/use-list';
import { NewTokenDialog } from '@/components/tokens/new-token-dialog';
import { TokenTable } from '@/components/tokens/token-table';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';

export function GatewayTokensCard(): ReactNode {
  const tokens = useList('GET /gateway-tokens', {});
  const create = useAction('POST /gateway-tokens');
  const revoke = useAction('DELETE /gateway-tokens/{id}');
  const [creating, setCreating] = useState(false);
  return (
    <Card
      flush
      title="Gateway tokens"
      description="With one, your MCP client calls the servers whose audience you are in. It does not work for the API."
      actions={
        <>
          <ExportButton list={tokens} />
          <Button onClick={() => setCreating(true)}>
            <Plus aria-hidden />
            New gateway token
          </Button>
        </>
      }
    >
      <TokenTable
        label="Gateway tokens"
        tokens={tokens.data?.items}
        readAt={tokens.dataUpdatedAt}
        loading={tokens.isPending}
        onRevoke={(id) => revoke.mutateAsync({ id })}
        empty={
          <TableFallback query={tokens}>
            <EmptyState
              icon={KeyRound}
              title="No gateway tokens"
              description="Create one, then copy a client config from a server’s Gateway tab."
            />
          </TableFallback>
        }
      />
      {creating && (
        <NewTokenDialog
          title="New gateway token"
          create={(body) => create.mutateAsync({ body })}
          onClose={() => setCreating(false)}
        />
      )}
    </Card>
  );
}
