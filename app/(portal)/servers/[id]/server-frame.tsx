'use client';

import { useQueryClient } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { useSelectedLayoutSegment } from 'next/navigation';
import { parseAsString, useQueryStates } from 'nuqs';
import { useEffect, useRef, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { EnforcementBadge } from '@/components/gateway/enforcement-badge';
import { AuditButton } from '@/components/servers/audit-button';
import { Pending } from '@/components/ui/pending';
import { pollInterval, ServerContext, TABS, type ServerScope, type Tab } from '@/components/servers/server-context';
import { DeadEnd } from '@/components/shell/dead-end';
import { StageBadge } from '@/components/status/stage-badge';
import { argumentsOf } from '@/lib/audit/model/launch';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { PageHeader } from '@/components/ui/page-header';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { TabNav } from '@/components/ui/tab-nav';
import { refusal } from '@/lib/access/permissions';
import type { ServerView } from '@/lib/inventory/schemas';
import { ActionsMenu } from './actions-menu';
import { AuditStatus } from './audit-status';

const SERVER_ROUTE = 'GET /servers/{id}';
const REVISIONS = [
  { value: 'live', label: 'Live' },
  { value: 'candidate', label: 'Candidate' },
] as const;
/** A page, an open panel and a previewed stage belong to one revision, so a switch clears them. */
const PARAMS = { revision: parseAsString, cursor: parseAsString, tool: parseAsString, stage: parseAsString };

function useRefreshAfterRuns(server: ServerView | undefined): void {
  const client = useQueryClient();
  const finished = server && [server.live.lastRun?.id, server.candidate?.lastRun?.id].join();
  const seen = useRef(finished);
  useEffect(() => {
    if (seen.current !== undefined && seen.current !== finished) {
      void client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== SERVER_ROUTE });
    }
    seen.current = finished;
  }, [client, finished]);
}

export function ServerFrame({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const me = useMe();
  const activeTab = useSelectedLayoutSegment() ?? '';
  const [params, setParams] = useQueryStates(PARAMS);
  const query = useApi(SERVER_ROUTE, { id }, { refetchInterval: ({ state }) => pollInterval(state.data) });
  const server = query.data;
  useRefreshAfterRuns(server);

  if (!server) {
    if (query.error?.status !== 404 && query.error?.status !== 400) return <Pending query={query} />;
    return (
      <DeadEnd
        icon={SearchX}
        title="There is no such server"
        description="The link may be incomplete, or from another installation."
        action={
          <Button asChild>
            <Link href="/servers">See all servers</Link>
          </Button>
        }
      />
    );
  }

  const candidate = params.revision === 'candidate' ? server.candidate : null;
  const revision = candidate ?? server.live;
  const scope: ServerScope = {
    server,
    revision,
    choice: candidate ? 'candidate' : 'live',
    choose: (choice) =>
      void setParams({ revision: choice === 'live' ? null : choice, cursor: null, tool: null, stage: null }),
    hrefOf: (tab, extra) => {
      const search = new URLSearchParams({ ...(candidate && { revision: 'candidate' }), ...extra }).toString();
      return `/servers/${server.id}${tab && `/${tab}`}${search && `?${search}`}`;
    },
    whyNot: (permission) => refusal(me, permission, { ownerId: server.owner?.id ?? null }),
  };
  const counts: Partial<Record<Tab, number>> = {
    tools: revision.snapshot?.toolCount,
    findings: Object.values(revision.findings).reduce((sum, count) => sum + count, 0) || undefined,
  };

  return (
    <ServerContext value={scope}>
      <div className="space-y-5">
        <PageHeader
          breadcrumb={[{ label: 'Servers', href: '/servers' }]}
          title={<ServerText truncate text={server.name} />}
          badges={
            <>
              <StageBadge stage={server.stage} />
              <EnforcementBadge server={server} />
              {server.changed && <Badge tone="warning">Changed since approval</Badge>}
              {server.provisional && <Badge tone="info">Provisional</Badge>}
            </>
          }
          description={
            <div className="flex flex-wrap items-baseline gap-x-4 text-[13px]">
              <ServerText mono truncate text={[revision.target, ...argumentsOf(revision.settings.source)].join(' ')} />
              <span>
                {server.owner ? (
                  <>
                    Owned by <bdi>{server.owner.name}</bdi>
                  </>
                ) : (
                  'No owner yet'
                )}
              </span>
            </div>
          }
          actions={
            <>
              {server.candidate && (
                <SegmentedControl
                  label="Revision"
                  value={scope.choice}
                  onValueChange={scope.choose}
                  options={REVISIONS}
                />
              )}
              <AuditButton />
              <ActionsMenu />
            </>
          }
        />
        <TabNav
          label="Server"
          tabs={(Object.keys(TABS) as Tab[]).map((tab) => ({
            href: scope.hrefOf(tab),
            label: TABS[tab],
            active: tab === activeTab,
            count: counts[tab],
          }))}
        />
        {query.error && (
          <Callout tone="warning" title="This page may be out of date">
            {query.error.message}
          </Callout>
        )}
        <AuditStatus />
        {children}
      </div>
    </ServerContext>
  );
}
