'use client';

import { Cloud, LoaderCircle, PackageSearch } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { AuditButton } from '@/components/servers/audit-button';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { EmptyState } from '@/components/ui/empty-state';
import type { Facts, InspectionPart } from '@/lib/audit/model/inspection';
import { isObserved } from '@/lib/audit/model/unobserved';
import { CodeCard } from './code-card';
import { CoverageCard } from './coverage-card';
import { DependenciesCard } from './dependencies-card';
import { ImageCard } from './image-card';
import { LeaksCard } from './leaks-card';
import { ReleaseCard } from './release-card';
import { RepositoryCard } from './repository-card';
import { SourceMatchCard } from './source-match-card';
import { VendorSbomCard } from './vendor-sbom-card';

function NotInspected(): ReactNode {
  return useServer().revision.activeRun ? (
    <EmptyState
      icon={LoaderCircle}
      tone="info"
      className="[&_svg]:animate-spin"
      title="An audit is under way"
      description="What the server is made of appears here when it ends."
    />
  ) : (
    <EmptyState
      icon={PackageSearch}
      title="Not inspected yet"
      description="An audit reads its origin, dependencies and code, without running it."
      action={<AuditButton />}
    />
  );
}

export function SupplyChainTab(): ReactNode {
  const { server, choice, hrefOf } = useServer();
  const query = useApi('GET /servers/{id}/revisions/{revision}/supply-chain', { id: server.id, revision: choice });
  if (!query.data) return <Pending query={query} />;
  const { summary, current, facts, approved, vendorSbom, changedAt } = query.data;
  if (!summary) return <NotInspected />;
  if (summary.parts.every(({ state }) => state === 'not-applicable')) {
    return (
      <EmptyState
        icon={Cloud}
        title="There is no code to inspect"
        description={`${summary.parts[0]?.reason} Accepted evidence, such as the vendor’s statement, stands in for it.`}
        action={
          <Button asChild>
            <Link href={hrefOf('review')}>See what the review needs</Link>
          </Button>
        }
      />
    );
  }

  const part = <Part extends InspectionPart>(name: Part): Facts<Part> | null => {
    const value = facts[name] as Facts<Part> | undefined;
    return isObserved<Facts<Part>>(value) ? value : null;
  };
  const [release, image, repository] = [part('release'), part('image'), part('repository')];
  const [match, tree, leaks, code] = [part('sourceMatch'), part('dependencies'), part('leaks'), part('code')];
  return (
    <div className="space-y-5">
      {!current && (
        <Callout tone="warning" title="This inspection is of an earlier snapshot">
          The next audit replaces it.
        </Callout>
      )}
      <CoverageCard summary={summary} facts={facts} changedAt={changedAt} />
      <div className="grid items-start gap-5 empty:hidden lg:grid-cols-2 lg:[&>:last-child:nth-child(odd)]:col-span-2">
        {release && <ReleaseCard release={release} />}
        {image && <ImageCard image={image} approved={approved?.image} />}
        {repository && <RepositoryCard repository={repository} />}
      </div>
      {match && <SourceMatchCard match={match} />}
      {code && <CodeCard code={code} approved={approved?.code} />}
      {leaks && <LeaksCard leaks={leaks} />}
      {tree && <DependenciesCard tree={tree} advisories={part('advisories')} approved={approved?.dependencies} />}
      {tree && <VendorSbomCard tree={tree} file={vendorSbom} />}
    </div>
  );
}
