'use client';

import Link from 'next/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { DecisionTable } from '@/components/servers/decision-table';
import { PathPreview } from '@/components/servers/path-preview';
import { Pending } from '@/components/servers/pending';
import { RequestSummary } from '@/components/servers/request-summary';
import { useServer } from '@/components/servers/server-context';
import { VerdictReasons, VerdictSummary } from '@/components/servers/verdict-summary';
import { ChangeList } from '@/components/text/change-list';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Digest } from '@/components/ui/digest';
import { countOf } from '@/components/ui/format';
import { Select } from '@/components/ui/select';
import type { Decision } from '@/lib/approvals/schemas';
import { DEPLOYED_STAGES, isAudited, rung, STAGE_LABELS, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { DecisionBar } from './decision-bar';
import { RowSteps } from './row-steps';
import { Standing, Stopped } from './standing';
import { useReading } from './use-reading';

function Changes({ decision }: { decision: Decision }): ReactNode {
  if (decision.changes.length === 0) return null;
  return (
    <section className="space-y-2">
      <h2 className="font-semibold">What changed since the approval</h2>
      {decision.harmless && (
        <Callout tone="success">
          These changes are harmless. Re-approval keeps the time in stage, sign-offs and exceptions.
        </Callout>
      )}
      <ChangeList changes={decision.changes} />
    </section>
  );
}

function RequestElsewhere({ decision }: { decision: Decision }): ReactNode {
  const { server, hrefOf } = useServer();
  const request = server.lastRequest;
  if (request?.status !== 'open' || (request.revisionId === decision.revisionId && request.stage === decision.stage))
    return null;
  const revision = request.revisionId === server.candidate?.id ? 'candidate' : 'live';
  return (
    <Callout
      actions={
        <Button asChild size="sm">
          <Link href={hrefOf('review', { revision, stage: request.stage })}>Open that request</Link>
        </Button>
      }
    >
      The {revision} revision has an open request for {stageName(request.stage)}.
    </Callout>
  );
}

function Review({
  stage,
  onStageChange,
}: {
  stage: DeployedStage | null;
  onStageChange: (stage: DeployedStage | null) => void;
}): ReactNode {
  const { server } = useServer();
  const { query, reading, showLatest } = useReading(stage);
  if (!reading) {
    return (
      <>
        <Pending query={query} />
        {query.error && stage && <Button onClick={() => onStageChange(null)}>Show the next stage</Button>}
      </>
    );
  }
  const { decision, outdated } = reading;
  const { lastRequest } = server;
  const sentBack = lastRequest?.status === 'changes-requested' && lastRequest.revisionId === decision.revisionId;
  const request = decision.request ?? (sentBack ? lastRequest : null);
  const reached = rung(server.suspendedFrom ?? server.stage);
  const stages = DEPLOYED_STAGES.filter((one) => rung(one) >= reached || one === decision.stage);

  return (
    <div className="space-y-5">
      <Standing decision={decision} />
      {!outdated && <RequestElsewhere decision={decision} />}
      <Card>
        <div className="space-y-2.5">
          <div className="flex flex-wrap items-center justify-between gap-3">
            <VerdictSummary decision={decision} />
            <div className="w-56">
              <Select
                aria-label="Stage"
                value={decision.stage}
                onChange={(event) => onStageChange(event.target.value as DeployedStage)}
              >
                {stages.map((one) => (
                  <option key={one} value={one}>
                    {STAGE_LABELS[one]}
                    {rung(one) === reached && ' (current)'}
                    {rung(one) > Math.max(reached, 0) + 1 && ' (preview)'}
                  </option>
                ))}
              </Select>
            </div>
          </div>
          {/* The reasons for a hold are the first rows of the table. */}
          {decision.verdict !== 'hold' && <VerdictReasons reasons={decision.reasons} />}
          {request && (
            <div className="border-t pt-3">
              <RequestSummary request={request} />
            </div>
          )}
        </div>
      </Card>
      <Changes decision={decision} />
      {decision.tools.length > 0 && (
        <Card
          title="Exfiltration paths"
          description={`With ${decision.terms.allowedTools.length} of ${countOf(decision.tools.length, 'tool')} allowed, as the approval proposes. The approver can choose others.`}
        >
          <PathPreview decision={decision} allowedTools={decision.terms.allowedTools} />
        </Card>
      )}
      <Card
        flush
        title="Release decision table"
        description={`Under policy version ${decision.policyVersion}. Unmet criteria come first.`}
        actions={decision.snapshotDigest && <Digest value={decision.snapshotDigest} />}
      >
        <DecisionTable rows={decision.rows} stepsOf={(row) => <RowSteps row={row} decision={decision} />} />
      </Card>
      <div className="bottom-3 z-10 space-y-2 rounded-lg border bg-surface p-3 shadow-lg sticky">
        {outdated && (
          <div role="alert">
            <Callout
              tone="warning"
              title="This server changed while you were reading"
              actions={
                <Button
                  size="sm"
                  onClick={() => {
                    showLatest();
                    window.scrollTo({ top: 0 });
                  }}
                >
                  Show the new table
                </Button>
              }
            >
              You still see the table as it was. It can no longer be approved or signed off.
            </Callout>
          </div>
        )}
        <DecisionBar decision={decision} onApproved={() => onStageChange(null)} />
      </div>
    </div>
  );
}

export function ReviewTab(): ReactNode {
  const { server, choice } = useServer();
  const [stage, setStage] = useQueryState('stage', parseAsStringLiteral(DEPLOYED_STAGES));
  if (!isAudited(server.stage)) return <Stopped />;
  return <Review key={`${choice} ${stage}`} stage={stage} onStageChange={(next) => void setStage(next)} />;
}
