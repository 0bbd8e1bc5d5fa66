'use client';

import { useEffect, type ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { runsLocally } from '@/lib/inventory/kinds';
import { CatalogueCard } from './catalogue-card';
import { CredentialsCard } from './credentials-card';
import { ListingNetworkCard } from './listing-network-card';
import { RecordForm } from './record-form';
import { RevisionCard } from './revision-card';
import { SamplesCard } from './samples-card';
import { SeedFilesCard } from './seed-files-card';

export function SettingsTab(): ReactNode {
  const { revision } = useServer();
  // The server loads after the page does, which is too late for the browser to follow a link's #part.
  useEffect(() => {
    document.getElementById(window.location.hash.slice(1))?.scrollIntoView();
  }, []);
  return (
    <div className="max-w-4xl space-y-5">
      <RecordForm />
      <div id="revision">
        <RevisionCard />
      </div>
      {revision.kind !== 'catalogue' && (
        <div id="credentials">
          <CredentialsCard />
        </div>
      )}
      {runsLocally(revision.kind) && (
        <>
          <div id="network">
            <ListingNetworkCard />
          </div>
          <div id="samples">
            <SamplesCard />
          </div>
          <div id="seed-files">
            <SeedFilesCard />
          </div>
        </>
      )}
      <div id="catalogue">
        <CatalogueCard />
      </div>
    </div>
  );
}
