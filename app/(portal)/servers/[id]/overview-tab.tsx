'use client';

import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { LatestDecisionPack } from '@/components/packs/latest-decision-pack';
import { ApprovalFacts, ApprovalMarks } from '@/components/servers/approval-facts';
import { CheckList, summarizeChecks } from '@/components/servers/check-list';
import { Pending } from '@/components/ui/pending';
import { RequestSummary } from '@/components/servers/request-summary';
import { TABS, useServer, type Tab } from '@/components/servers/server-context';
import { VerdictSummary } from '@/components/servers/verdict-summary';
import { SeverityBadge } from '@/components/status/severity-badge';
import { StageStepper } from '@/components/status/stage-stepper';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { countOf } from '@/components/ui/format';
import { Skeleton } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { KIND_LABELS } from '@/lib/inventory/kinds';
import { isAudited } from '@/lib/inventory/stages';
import { ListingsCard } from './listings-card';
import { nextStep } from './next-step';

function Verdict(): ReactNode {
  const { server, choice, hrefOf } = useServer();
  const query = useApi(
    'GET /servers/{id}/decision',
    { id: server.id, query: { revision: choice } },
    { refetchInterval: IDLE_POLL_MS },
  );
  if (!query.data) return query.error ? <Pending query={query} /> : <Skeleton className="h-12 w-full" />;
  const { text, tab } = nextStep(server, query.data);
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <div className="min-w-0 flex-1 basis-72 space-y-1">
        <VerdictSummary decision={query.data} />
        <p className="wrap-anywhere">
          <span className="text-muted">Next:</span> {text}
        </p>
      </div>
      <Button asChild variant="primary">
        <Link href={hrefOf(tab)}>
          Open {TABS[tab].toLowerCase()}
          <ArrowRight aria-hidden />
        </Link>
      </Button>
    </div>
  );
}

function Tile({ tab, headline, children }: { tab: Tab; headline: string; children: ReactNode }): ReactNode {
  const { hrefOf } = useServer();
  return (
    <Link href={hrefOf(tab)} className="rounded-lg border bg-surface p-4 shadow-xs hover:bg-subtle">
      <p className="text-base font-semibold">{headline}</p>
      <div className="mt-1 flex flex-wrap items-center gap-1.5 text-[13px] text-muted">{children}</div>
    </Link>
  );
}

function Tiles(): ReactNode {
  const { snapshot, findings, lastRun, savedCatalogueAt } = useServer().revision;
  const open = SEVERITIES.filter((severity) => findings[severity] > 0);
  const total = open.reduce((sum, severity) => sum + findings[severity], 0);
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Tile tab="tools" headline={snapshot ? `${countOf(snapshot.toolCount, 'tool')} audited` : 'No tools listed yet'}>
        {lastRun?.finishedAt ? (
          <span>
            Last audit <Time value={lastRun.finishedAt} />
            {savedCatalogueAt && ', from a saved catalogue'}
          </span>
        ) : (
          'No audit has finished yet.'
        )}
      </Tile>
      <Tile tab="findings" headline={total > 0 ? countOf(total, 'open finding') : 'No open findings'}>
        {open.map((severity) => (
          <SeverityBadge key={severity} severity={severity} count={findings[severity]} />
        ))}
        {total === 0 &&
          (lastRun?.status === 'complete'
            ? 'As of the last audit, which was complete.'
            : 'Not every rule has run, so this is not a pass.')}
      </Tile>
    </div>
  );
}

export function OverviewTab(): ReactNode {
  const { server, revision } = useServer();
  const { approval, lastRequest } = server;
  return (
    <div className="space-y-4">
      <Card>
        <StageStepper stage={server.stage} from={server.suspendedFrom} />
        <div className="mt-4 border-t pt-4">
          {isAudited(server.stage) ? (
            <Verdict />
          ) : (
            <p>
              This server is {server.stage}, so it is neither audited nor served. A reviewer can reinstate it to intake.
            </p>
          )}
        </div>
      </Card>
      {approval?.expired && isAudited(server.stage) && (
        <Callout tone="danger" title="The approval has expired">
          It is no longer served. Request re-approval on the Review tab.
        </Callout>
      )}
      <Tiles />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <div className="min-w-0 space-y-4">
          {lastRequest && (
            <Card title="Last request">
              <RequestSummary request={lastRequest} />
            </Card>
          )}
          <Card
            title="Current approval"
            description={!approval && 'None. This server may not be used until a reviewer approves a stage.'}
            actions={approval && <ApprovalMarks approval={approval} />}
          >
            {approval && <ApprovalFacts approval={approval} />}
          </Card>
          <LatestDecisionPack />
          <ListingsCard serverId={server.id} />
          <Card title="Key facts">
            <DescriptionList
              items={[
                { label: 'Kind', value: KIND_LABELS[revision.kind] },
                {
                  label: 'Description',
                  value: server.description && <ServerText text={server.description} limit={300} />,
                },
                { label: 'Publisher', value: server.publisher },
                {
                  label: 'Risk tier',
                  value: server.riskTier ? <span className="capitalize">{server.riskTier}</span> : 'Not assessed',
                },
                { label: 'Incident contact', value: server.incidentContact },
                { label: 'In this stage since', value: <Time value={server.stageSince} format="date" /> },
                { label: 'Added', value: <Time value={server.createdAt} format="date" /> },
              ]}
            />
          </Card>
        </div>
        <Card
          flush
          title="Rule results"
          description={
            summarizeChecks(revision.results) ||
            (isAudited(server.stage) ? 'No rule has run on this revision yet.' : 'None, as it is no longer audited.')
          }
        >
          {revision.results.length > 0 && (
            <div className="px-4">
              <CheckList checks={revision.results} />
            </div>
          )}
        </Card>
      </div>
    </div>
  );
}
