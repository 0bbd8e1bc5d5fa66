'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { useDeferredValue, useState, type ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { ReasonDialog } from '@/components/forms/reason-dialog';
import { useList } from '@/components/lists/use-list';
import { PagedCard } from '@/components/lists/paged-card';
import { useCursor } from '@/components/lists/use-cursor';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Time } from '@/components/ui/time';
import type { Ref } from '@/lib/platform/fields';
import type { HoldView } from '@/lib/retention/schemas';

function PlaceDialog({ onClose }: { onClose: () => void }): ReactNode {
  const place = useAction('POST /legal-holds');
  const [search, setSearch] = useState('');
  const [server, setServer] = useState<Ref | null>(null);
  const query = { q: useDeferredValue(search), limit: 50 };
  const { data, error } = useApi('GET /servers', { query }, { placeholderData: keepPreviousData });
  const { items = [], total = 0 } = data ?? {};
  const offered: Ref[] = server && !items.some(({ id }) => id === server.id) ? [server, ...items] : items;
  return (
    <ReasonDialog
      onClose={onClose}
      title="Place a legal hold"
      description="Retention removes nothing that it covers until it is released."
      submitLabel="Place hold"
      onSubmit={(reason) => place.mutateAsync({ body: { serverId: server?.id ?? null, reason } })}
    >
      {(search || total > items.length) && (
        <Field label="Find a server" optional hint="Narrows the list below.">
          <Input type="search" value={search} maxLength={200} onChange={(event) => setSearch(event.target.value)} />
        </Field>
      )}
      <Field label="Covers" error={error?.message}>
        <Select
          value={server?.id ?? ''}
          onChange={(event) => setServer(offered.find(({ id }) => id === event.target.value) ?? null)}
        >
          <option value="">Everything</option>
          {offered.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
    </ReasonDialog>
  );
}

function Hold({ hold }: { hold: HoldView }): ReactNode {
  const release = useAction('POST /legal-holds/{id}/releases');
  const [releasing, setReleasing] = useState(false);
  return (
    <div className="flex items-start gap-4 text-[13px]">
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-1.5">
          <ServerText text={hold.server?.name ?? 'Everything'} className="text-sm font-medium" />
          {hold.releasedAt ? <Badge>Released</Badge> : <Badge tone="warning">In force</Badge>}
        </div>
        <p>
          Placed by <bdi>{hold.placedByName}</bdi> <Time value={hold.placedAt} />: <bdi>{hold.reason}</bdi>
        </p>
        {hold.releasedAt && (
          <p className="text-muted">
            Released by <bdi>{hold.releasedByName}</bdi> <Time value={hold.releasedAt} />:{' '}
            <bdi>{hold.releaseReason}</bdi>
          </p>
        )}
      </div>
      {!hold.releasedAt && (
        <Button size="sm" onClick={() => setReleasing(true)}>
          Release
        </Button>
      )}
      {releasing && (
        <ReasonDialog
          danger
          onClose={() => setReleasing(false)}
          title="Release this hold?"
          description="What only this hold has kept past its period is removed within the hour."
          submitLabel="Release hold"
          onSubmit={(reason) => release.mutateAsync({ id: hold.id, body: { reason } })}
        />
      )}
    </div>
  );
}

export function HoldsCard(): ReactNode {
  const { query, pager } = useCursor();
  const holds = useList('GET /legal-holds', { query }, { placeholderData: keepPreviousData });
  const [placing, setPlacing] = useState(false);
  return (
    <>
      <PagedCard
        title="Legal holds"
        description="A hold stops retention for one server, or for everything."
        actions={<Button onClick={() => setPlacing(true)}>Place a hold</Button>}
        noun="hold"
        query={holds}
        pager={pager}
        empty="No hold has been placed."
        render={(hold) => <Hold hold={hold} />}
      />
      {placing && <PlaceDialog onClose={() => setPlacing(false)} />}
    </>
  );
}
