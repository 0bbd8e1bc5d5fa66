'use client';

import type { ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { useList } from '@/components/lists/use-list';
import { ServerText } from '@/components/text/server-text';
import { Card } from '@/components/ui/card';

/** Shows nothing for a server that no registry lists. */
export function ListingsCard({ serverId }: { serverId: string }): ReactNode {
  const query = useList('GET /servers/{id}/listings', { id: serverId });
  const listings = query.data?.items ?? [];
  if (listings.length === 0) return null;
  return (
    <Card flush title="Listed by" actions={<ExportButton list={query} />}>
      <ul aria-label="Listed by" className="divide-y text-[13px]">
        {listings.map(({ id, registry, name, target, differs }) => (
          <li key={id} className="space-y-1 px-4 py-3 wrap-anywhere">
            <p>
              <span className="font-medium">{registry.name}</span>, as <ServerText mono text={name} />
            </p>
            {differs && (
              <p className="text-muted">
                It lists <ServerText mono text={target} limit={200} />, which is not this record’s target. To audit
                that, add it as a candidate in Settings.
              </p>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
