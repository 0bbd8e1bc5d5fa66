'use client';

import { Library, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { Pending } from '@/components/ui/pending';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { RegistryDialog } from './registry-dialog';
import { RegistryRow } from './registry-row';

export function RegistriesCard(): ReactNode {
  const query = useList('GET /registries', {}, { refetchInterval: 3000 });
  const [adding, setAdding] = useState(false);
  const registries = query.data?.items;
  const add = (
    <Button variant="primary" onClick={() => setAdding(true)}>
      <Plus aria-hidden />
      New registry
    </Button>
  );

  return (
    <Card
      flush
      title="Read at the start of every sweep"
      description="A listed server joins the record that runs the same thing, or enters intake. No listing removes or changes a record."
      actions={
        <>
          <ExportButton list={query} />
          {add}
        </>
      }
    >
      {!registries && (
        <div className="p-4">
          <Pending query={query} />
        </div>
      )}
      {registries?.length === 0 && (
        <EmptyState
          icon={Library}
          title="No registry is read"
          description="Add an MCP registry, ContextForge, ToolHive or a Docker catalogue, so that no server in it goes unaudited."
        />
      )}
      {registries && registries.length > 0 && (
        <ul aria-label="Registries" className="divide-y">
          {registries.map((registry) => (
            <RegistryRow key={registry.id} registry={registry} />
          ))}
        </ul>
      )}
      {adding && <RegistryDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
