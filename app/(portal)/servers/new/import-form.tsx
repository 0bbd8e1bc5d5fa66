'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api/client';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { cn } from '@/components/ui/cn';
import { countOf } from '@/components/ui/format';
import type { ImportPlan } from '@/lib/inventory/schemas';
import { NewOwnerField } from './new-owner';
import { PlannedServer, Problems } from './planned-server';
import { sharedWarnings } from './shared-warnings';
import type { Details } from './use-details';
import { bodyOf, type Source } from './use-import-preview';

const NEWEST_SERVERS = '/servers?sort=-added';
/** A longer list scrolls by itself, which keeps the button within reach. */
const SHOWN_WHOLE = 20;

export function ImportForm({
  source,
  plan,
  current,
  details,
}: {
  source: Source;
  plan: ImportPlan;
  current: boolean;
  details: Details;
}): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  const addable = plan.servers.filter(({ refusal }) => !refusal);
  const only = addable.filter(({ name, existing }) => choices.get(name) ?? !existing).map(({ name }) => name);
  const shared = sharedWarnings(plan.servers);

  const add = useMutation({
    async mutationFn() {
      const { added, problems } = await api('POST /imports', {
        body: { ...(await bodyOf(source)), only, ownerId: details.ownerId || undefined },
      });
      return {
        added,
        refused: problems.filter(({ entry }) => !plan.problems.some((known) => known.entry === entry)),
        complete: added.length >= only.length,
      };
    },
    async onSuccess({ added, complete }) {
      await client.invalidateQueries({ refetchType: complete ? 'none' : 'active' });
      if (!complete) return setChoices(new Map());
      toast.success(`${countOf(added.length, 'server')} added`);
      router.push(added.length === 1 ? `/servers/${added[0]?.id}` : NEWEST_SERVERS);
    },
  });

  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        add.mutate();
      }}
    >
      {[...shared].map(([warning, names]) => (
        <Callout key={warning} tone="warning" title={`For ${countOf(names.length, 'server')}`}>
          <ServerText text={warning} className="block" />
          <ServerText text={names.join(', ')} limit={200} className="block text-xs" />
        </Callout>
      ))}
      <Card
        flush
        title={`${countOf(plan.servers.length, 'server')} found`}
        actions={
          addable.length > 1 && (
            <Checkbox
              label="Select all"
              checked={only.length === addable.length}
              indeterminate={only.length > 0 && only.length < addable.length}
              onCheckedChange={(checked) => setChoices(new Map(addable.map(({ name }) => [name, checked])))}
            />
          )
        }
      >
        <ul className={cn('relative divide-y', plan.servers.length > SHOWN_WHOLE && 'max-h-[70dvh] overflow-y-auto')}>
          {plan.servers.map((server, index) => (
            <li key={index} className="flex gap-3 px-4 py-3">
              <Checkbox
                aria-label={`Add ${server.name}`}
                className="mt-0.5"
                disabled={Boolean(server.refusal)}
                checked={only.includes(server.name)}
                onCheckedChange={(checked) => setChoices(new Map(choices).set(server.name, checked))}
              />
              <PlannedServer server={{ ...server, warnings: server.warnings.filter((one) => !shared.has(one)) }} />
            </li>
          ))}
        </ul>
      </Card>
      <div className="max-w-sm empty:hidden">
        <NewOwnerField details={details} forTheRest={plan.servers.some(({ owner }) => owner)} />
      </div>
      {add.error && (
        <Callout tone="danger">
          <ServerText text={add.error.message} />
        </Callout>
      )}
      {add.data?.complete === false && (
        <>
          <Callout
            tone="neutral"
            actions={
              <Link href={NEWEST_SERVERS} className="link">
                See servers
              </Link>
            }
          >
            {countOf(add.data.added.length, 'server')} added.
          </Callout>
          <Problems problems={add.data.refused} verb="added" />
        </>
      )}
      <Button
        type="submit"
        variant="primary"
        size="lg"
        pending={add.isPending || add.data?.complete}
        disabledReason={(!current && 'Reading…') || (only.length === 0 && 'Choose at least one server.')}
      >
        Add and audit {countOf(only.length, 'server')}
      </Button>
    </form>
  );
}
