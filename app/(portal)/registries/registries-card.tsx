'use client';

import { Library, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { IntegrationList } from '@/components/setup/integration-list';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { RegistryDialog } from './registry-dialog';
import { RegistryRow } from './registry-row';

export function RegistriesCard(): ReactNode {
  const query = useList('GET /registries', {}, { refetchInterval: 3000 });
  const [adding, setAdding] = useState(false);
  return (
    <Card
      flush
      title="Read at the start of every sweep"
      description="A listed server joins the record that runs the same thing, or enters intake. No listing removes or changes a record."
      actions={
        <>
          <ExportButton list={query} />
          <Button variant="primary" onClick={() => setAdding(true)}>
            <Plus aria-hidden />
            New registry
          </Button>
        </>
      }
    >
      <IntegrationList
        label="Registries"
        query={query}
        render={(registry) => <RegistryRow key={registry.id} registry={registry} />}
        empty={
          <EmptyState
            icon={Library}
            title="No registry is read"
            description="Add an MCP registry, ContextForge, ToolHive or a Docker catalogue, so that no server in it goes unaudited."
          />
        }
      />
      {adding && <RegistryDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
