'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction, useApi } from '@/components/api/hooks';
import { UploadDialog } from '@/components/forms/upload-dialog';
import { Loaded } from '@/components/ui/loaded';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { countOf } from '@/components/ui/format';
import { Switch } from '@/components/ui/switch';
import { Time } from '@/components/ui/time';
import { OUTSIDE_SOURCES, SOURCE_TITLES, type OutsideSource } from '@/lib/platform/outside-sources';
import { MAX_ARCHIVE_BYTES } from '@/lib/supply-chain/schemas';

const SENT: Record<OutsideSource, string> = {
  osv: 'Is sent the names and versions of public packages',
  sigstore: 'Gives the keys that attestations are checked with',
  git: 'Is fetched from the repository that the package names',
  github: 'Is sent the repository’s name',
  scorecard: 'Is sent the repository’s name',
};

export function SourcesCard({
  off,
  onChange,
}: {
  off: OutsideSource[];
  onChange: (off: OutsideSource[]) => void;
}): ReactNode {
  const query = useApi('GET /settings/sources', {});
  return (
    <Card
      title="Outside sources"
      description="What is turned off is named on each server’s page and in its review, and never counts as clean."
    >
      <Loaded query={query}>
        {({ sources }) => (
          <div className="grid gap-4 sm:grid-cols-2">
            {sources.map(({ id, origin, offByEnvironment }) => (
              <Switch
                key={id}
                label={SOURCE_TITLES[id]}
                hint={
                  offByEnvironment
                    ? 'Turned off by GATEHOUSE_SOURCES_OFF.'
                    : `${SENT[id]}${origin ? ` (${origin})` : ''}.`
                }
                disabled={offByEnvironment}
                checked={!offByEnvironment && !off.includes(id)}
                onCheckedChange={(on) =>
                  onChange(OUTSIDE_SOURCES.filter((one) => (one === id ? !on : off.includes(one))))
                }
              />
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}

export function AdvisoriesCard(): ReactNode {
  const { data } = useApi('GET /settings/sources', {});
  const [open, setOpen] = useState(false);
  const send = useAction('PUT /settings/advisories');
  async function upload(file: File): Promise<void> {
    await send.mutateAsync({ file });
    toast.success('Advisories imported', { description: 'Each server’s next audit uses them.' });
  }
  return (
    <>
      <Card
        title="Offline advisories"
        description="OSV’s archives, for when OSV is turned off or cannot be reached."
        actions={<Button onClick={() => setOpen(true)}>Upload archive</Button>}
      >
        {data && (
          <div className="space-y-3">
            {data.problems.map((problem) => (
              <Callout key={problem} tone="warning">
                {problem}
              </Callout>
            ))}
            {data.archives.length === 0 && <p className="text-[13px] text-muted">None has been imported.</p>}
            <DescriptionList
              className="empty:hidden"
              items={data.archives.map(({ ecosystem, records, newest, importedAt }) => ({
                label: ecosystem,
                value: (
                  <>
                    {countOf(records, 'record')}, the newest from <Time value={newest} format="date" />. Imported{' '}
                    <Time value={importedAt} />.
                  </>
                ),
              }))}
            />
          </div>
        )}
      </Card>
      {open && (
        <UploadDialog
          title="Upload an OSV archive"
          description="It replaces the earlier archive of its ecosystem. A large one takes a few minutes."
          hint="One ecosystem’s all.zip, up to 2 GB."
          submitLabel="Import"
          maxBytes={MAX_ARCHIVE_BYTES}
          onFile={upload}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
