'use client';

import { Cloud, FlaskConical, LoaderCircle, Lock, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { EmptyState } from '@/components/ui/empty-state';
import { isHosted, runsLocally } from '@/lib/inventory/kinds';
import { DepthCard } from './depth-card';
import { ReachCard } from './reach-card';
import { SummaryCard } from './summary-card';
import { TestButton } from './test-button';
import { Timeline } from './timeline';

function NoTest({ problem }: { problem: string | null }): ReactNode {
  const { revision } = useServer();
  if (revision.activeRun) {
    return (
      <EmptyState
        icon={LoaderCircle}
        tone="info"
        className="[&_svg]:animate-spin"
        title="An audit is under way"
        description="It starts the server in the sandbox and calls each tool. What the server did appears here when it ends."
      />
    );
  }
  return problem ? (
    <EmptyState
      icon={TriangleAlert}
      tone="warning"
      title="The test was skipped"
      description={<ServerText text={problem} limit={400} />}
      action={<TestButton label="Test again" />}
    />
  ) : (
    <EmptyState
      icon={FlaskConical}
      title="Not tested yet"
      description="A test calls each tool in the sandbox, with made-up credentials, and records the processes, files and destinations."
      action={<TestButton label="Test now" />}
    />
  );
}

function LocalBehaviour(): ReactNode {
  const { server, revision, choice } = useServer();
  const query = useApi('GET /servers/{id}/revisions/{revision}/behaviour', { id: server.id, revision: choice });
  if (!query.data) return <Pending query={query} />;
  const { test, problem } = query.data;
  if (!test) return <NoTest problem={problem} />;
  return (
    <div className="space-y-5">
      {!revision.activeRun && (problem || !test.current) && (
        <Callout
          tone="warning"
          title={test.current ? 'This is an earlier test' : 'This test is of an earlier snapshot'}
        >
          <ServerText text={problem ?? 'The next audit that completes replaces it.'} limit={300} />
        </Callout>
      )}
      <SummaryCard test={test} />
      <div className="grid gap-5 md:grid-cols-2">
        <ReachCard part="destinations" reaches={test.destinations} />
        <ReachCard part="programs" reaches={test.programs} />
      </div>
      <DepthCard tools={test.tools} />
      <Timeline tools={test.tools.map(({ tool }) => tool)} />
    </div>
  );
}

export function BehaviourTab(): ReactNode {
  const { revision, whyNot, hrefOf } = useServer();
  if (!runsLocally(revision.kind)) {
    return (
      <EmptyState
        icon={Cloud}
        title={isHosted(revision.kind) ? 'A hosted server cannot be watched' : 'This server does not run here'}
        description="Only packages and local commands run in the sandbox. For this one, accepted evidence stands in for the test and for its destinations."
        action={
          <Button asChild>
            <Link href={hrefOf('review')}>See what the review needs</Link>
          </Button>
        }
      />
    );
  }
  if (!whyNot('evidence:read')) return <LocalBehaviour />;
  return (
    <EmptyState
      icon={Lock}
      title="Behaviour is restricted"
      description="It holds sample arguments, results and logs, so only this server’s owner and reviewers can read it. The Findings tab shows what the test proved."
    />
  );
}
