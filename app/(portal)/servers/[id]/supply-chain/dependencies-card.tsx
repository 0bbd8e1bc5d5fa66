'use client';

import { Download } from 'lucide-react';
import Link from 'next/link';
import { useMemo, useState, type ReactNode } from 'react';
import { urlOf } from '@/components/api/client';
import { ExportRowsButton } from '@/components/lists/export-button';
import { GrowingList } from '@/components/lists/growing-list';
import { useServer } from '@/components/servers/server-context';
import { SeverityBadge } from '@/components/status/severity-badge';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { SearchInput } from '@/components/ui/search-input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import type { Advisories, Advisory } from '@/lib/audit/model/advisories';
import type { Dependencies, DependenciesTraits } from '@/lib/audit/model/dependencies';
import { DEPENDENCY_COLUMNS, dependencyRows, type DependencyRow } from './dependency-rows';

const VIEWS = {
  Direct: ({ entry, own }: DependencyRow) => own || entry?.direct === true,
  All: ({ entry }: DependencyRow) => entry !== null,
  Advisories: ({ advisories }: DependencyRow) => advisories.length > 0,
  'Since approval': ({ change }: DependencyRow) => change !== null,
};
type View = keyof typeof VIEWS;

function AdvisoryLine({ advisory: { id, summary, malware, grade, fixedIn } }: { advisory: Advisory }): ReactNode {
  return (
    <div className="mt-1.5 flex flex-wrap items-center gap-x-2 gap-y-1 border-l-2 pl-3">
      {malware ? (
        <Badge tone="critical">Malware</Badge>
      ) : grade ? (
        <SeverityBadge severity={grade} />
      ) : (
        <Badge>Ungraded</Badge>
      )}
      <ServerText mono text={id} />
      <ServerText text={summary} limit={200} />
      <ServerText text={fixedIn ? `Fixed in ${fixedIn}` : 'No fix yet'} className="text-muted" />
    </div>
  );
}

function PackageLine({
  row: { name, version, entry, own, via, advisories, change },
}: {
  row: DependencyRow;
}): ReactNode {
  const relation = own
    ? 'the server itself'
    : entry?.direct
      ? 'direct'
      : via.length > 0
        ? `via ${via.join(' › ')}`
        : '';
  return (
    <div className="text-[13px]">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Link
          href={`/packages?${new URLSearchParams({ name })}`}
          prefetch={false}
          className="font-medium hover:underline"
        >
          <ServerText mono truncate text={name} />
        </Link>
        <ServerText mono text={version} limit={60} className="text-muted" />
        {change && <Badge tone="warning">{change.slice(0, 40)}</Badge>}
        {entry?.installScript && <Badge>Install script</Badge>}
        {entry?.origin && <Badge>From {entry.origin.replace('-', ' ')}</Badge>}
        <ServerText text={relation} limit={160} className="ml-auto text-xs text-muted" />
      </div>
      {advisories.map((advisory) => (
        <AdvisoryLine key={advisory.id} advisory={advisory} />
      ))}
    </div>
  );
}

function lookUpText(advisories: Advisories | null): string {
  if (!advisories) return 'Advisories were not looked up.';
  const { checked, withheld, sources } = advisories;
  const from = sources.map((one) => (one.kind === 'online' ? 'OSV' : `the ${one.ecosystem} archive of ${one.asOf}`));
  const asked = from.length > 0 ? `${checked} looked up in ${from.join(' and ')}.` : '';
  return withheld > 0 ? `${asked} ${withheld} from no public registry were not.` : asked;
}

interface DependenciesProps {
  tree: Dependencies;
  advisories: Advisories | null;
  approved: DependenciesTraits | undefined;
}

export function DependenciesCard({ tree, advisories, approved }: DependenciesProps): ReactNode {
  const { server, choice } = useServer();
  const rows = useMemo(() => dependencyRows(tree, advisories, approved), [tree, advisories, approved]);
  const views = (Object.keys(VIEWS) as View[]).filter((one) => one === 'All' || rows.some(VIEWS[one]));
  const [chosen, setView] = useState<View | null>(null);
  const [search, setSearch] = useState('');
  const view =
    chosen ?? (['Advisories', 'Since approval', 'Direct'] as const).find((one) => views.includes(one)) ?? 'All';
  const wanted = search.trim().toLowerCase();
  const shown = rows.filter(
    (row) =>
      VIEWS[view](row) &&
      [`${row.name}@${row.version}`, ...row.advisories.flatMap(({ id, aliases }) => [id, ...aliases])].some((text) =>
        text.toLowerCase().includes(wanted),
      ),
  );
  const readFrom = tree.readFrom.length > 0 ? `, read from ${tree.readFrom.join(', ')}` : '';
  return (
    <Card
      flush
      title="Dependencies"
      description={
        <ServerText text={`${countOf(tree.packages.length, 'package')}${readFrom}. ${lookUpText(advisories)}`} />
      }
      actions={
        <>
          <ExportRowsButton name="dependencies" columns={DEPENDENCY_COLUMNS} rows={shown} />
          <Button asChild>
            <a
              download
              href={urlOf('GET /servers/{id}/revisions/{revision}/sbom', { id: server.id, revision: choice })}
            >
              <Download aria-hidden /> CycloneDX
            </a>
          </Button>
        </>
      }
    >
      <div className="flex flex-wrap items-center justify-between gap-3 border-b px-4 py-2.5">
        <SegmentedControl
          label="Packages shown"
          value={view}
          onValueChange={setView}
          options={views.map((value) => ({ value, label: `${value} (${rows.filter(VIEWS[value]).length})` }))}
        />
        <SearchInput
          label="Search packages and advisories"
          placeholder="Package or advisory"
          value={search}
          onChange={(text) => {
            setSearch(text);
            if (!search) setView('All');
          }}
        />
      </div>
      {shown.length > 0 ? (
        <GrowingList label="Packages" items={shown} render={(row) => <PackageLine row={row} />} />
      ) : (
        <p className="px-4 py-3 text-[13px] text-muted">No package matches.</p>
      )}
    </Card>
  );
}
