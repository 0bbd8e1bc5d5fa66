'use client';

import { PackageSearch as SearchIcon } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { FormEvent, ReactNode } from 'react';
import { ExportButton } from '@/components/lists/export-button';
import { idParam } from '@/components/lists/list-params';
import { PagedTable } from '@/components/lists/paged-table';
import { ServerLink } from '@/components/lists/server-link';
import { useList } from '@/components/lists/use-list';
import { textOf } from '@/components/forms/form-text';
import { StageBadge } from '@/components/status/stage-badge';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import type { Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Field } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { Input } from '@/components/ui/input';
import type { PackageUse } from '@/lib/supply-chain/schemas';

const PARAMS = { name: parseAsString.withDefault(''), version: parseAsString.withDefault(''), cursor: idParam };
const RELATIONS = { itself: 'The server itself', direct: 'Direct dependency', indirect: 'Indirect dependency' };

const COLUMNS: Column<PackageUse>[] = [
  {
    key: 'server',
    header: 'Server',
    cell: ({ server, revision }) => (
      <span className="flex items-center gap-2">
        <ServerLink server={server} tab={revision === 'live' ? 'supply-chain' : 'supply-chain?revision=candidate'} />
        {revision === 'candidate' && <Badge>Candidate</Badge>}
      </span>
    ),
  },
  { key: 'stage', header: 'Stage', cell: ({ server }) => <StageBadge stage={server.stage} /> },
  {
    key: 'package',
    header: 'Package',
    cell: ({ ecosystem, name }) => <ServerText mono truncate text={`${ecosystem}:${name}`} />,
  },
  { key: 'version', header: 'Version', cell: ({ version }) => <ServerText mono truncate text={version} /> },
  { key: 'relation', header: 'As', cell: ({ relation }) => RELATIONS[relation] },
];

export function PackageSearch(): ReactNode {
  const [{ name, version, cursor }, setParams] = useQueryStates(PARAMS);
  const query = useList('GET /packages', { query: { name, version, cursor: cursor ?? undefined } });
  const servers = query.data?.servers;
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    void setParams({ name: textOf(form, 'name').trim(), version: textOf(form, 'version').trim(), cursor: null });
  }
  return (
    <div className="space-y-3">
      <form key={`${name} ${version}`} role="search" onSubmit={submit} className="flex flex-wrap items-end gap-3">
        <Field label="Package name">
          <Input
            name="name"
            required
            maxLength={256}
            defaultValue={name}
            spellCheck={false}
            className="w-72 font-mono"
          />
        </Field>
        <Field label="Version or range (optional)">
          <Input
            name="version"
            maxLength={200}
            defaultValue={version}
            placeholder=">=1.0 <1.4.2"
            className="w-52 font-mono"
          />
        </Field>
        <Button type="submit" variant="primary">
          Find servers
        </Button>
        <div className="ml-auto">
          <ExportButton list={query} />
        </div>
      </form>
      <PagedTable
        label="Servers that contain the package"
        noun="result"
        query={query}
        columns={COLUMNS}
        cursor={cursor}
        onCursorChange={(next) => void setParams({ cursor: next })}
        empty={
          <EmptyState
            icon={SearchIcon}
            title={name ? 'No known dependency tree contains it' : 'Name a package'}
            description="Give the whole name of an npm, Python or system package."
          />
        }
      />
      {servers && (
        <p className="text-[13px] text-muted">
          This covers {countOf(servers.searched, 'server')}.{' '}
          {servers.unknown > 0 &&
            `It leaves out ${servers.unknown} with no known dependency tree, such as hosted ones.`}
        </p>
      )}
    </div>
  );
}
