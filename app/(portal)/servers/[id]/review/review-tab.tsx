'use client';

import Link from 'next/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { LatestDecisionPack } from '@/components/packs/latest-decision-pack';
import { DecisionTable } from '@/components/servers/decision-table';
import { Disclosure } from '@/components/ui/disclosure';
import { Pending } from '@/components/ui/pending';
import { RequestSummary } from '@/components/servers/request-summary';
import { useServer } from '@/components/servers/server-context';
import { VerdictSummary } from '@/components/servers/verdict-summary';
import { ChangeList } from '@/components/text/change-list';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Digest } from '@/components/ui/digest';
import { countOf } from '@/components/ui/format';
import { Select } from '@/components/ui/select';
import type { Decision } from '@/lib/approvals/schemas';
import { allowsApproval, isSatisfied } from '@/lib/approvals/table/schemas';
import { DEPLOYED_STAGES, isAudited, rung, STAGE_LABELS, stageName, type DeployedStage } from '@/lib/inventory/stages';
import { Blockers } from './blockers';
import { DecisionBar } from './decision-bar';
import { OpenFindings } from './open-findings';
import { Section } from './section';
import { Standing, Stopped } from './standing';
import { Stated } from './stated';
import { Summary } from './summary';
import { ToolChoice } from './tool-choice';
import { UntestedCard } from './untested';
import { useReading } from './use-reading';

function Changes({ decision }: { decision: Decision }): ReactNode {
  if (decision.changes.length === 0) return null;
  return (
    <section className="space-y-2">
      <h2 className="font-semibold">What changed since the approval</h2>
      {decision.harmless && (
        <p className="text-[13px] text-muted">
          These changes are harmless. Re-approval keeps the time in stage, sign-offs and exceptions.
        </p>
      )}
      <ChangeList changes={decision.changes} folded={decision.harmless} />
    </section>
  );
}

function MetRows({ decision }: { decision: Decision }): ReactNode {
  const rows = decision.rows.filter(({ status }) => isSatisfied(status));
  return (
    <Card>
      <Disclosure
        defaultOpen={decision.verdict === 'approve-with-exceptions'}
        summary={
          <>
            <h2 className="text-sm font-semibold">{countOf(rows.length, 'criterion', 'criteria')} satisfied</h2>
            <span className="text-muted">under policy version {decision.policyVersion}</span>
          </>
        }
      >
        <div className="overflow-hidden rounded-md border">
          <DecisionTable label="Satisfied criteria" rows={rows} />
        </div>
        {decision.snapshotDigest && (
          <p>
            Of the snapshot <Digest value={decision.snapshotDigest} />
          </p>
        )}
      </Disclosure>
    </Card>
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

function StageSelect({
  stage,
  onChange,
}: {
  stage: DeployedStage;
  onChange: (stage: DeployedStage) => void;
}): ReactNode {
  const { server } = useServer();
  const reached = rung(server.suspendedFrom ?? server.stage);
  return (
    <div className="w-56">
      <Select aria-label="Stage" value={stage} onChange={(event) => onChange(event.target.value as DeployedStage)}>
        {DEPLOYED_STAGES.filter((one) => rung(one) >= reached || one === stage).map((one) => (
          <option key={one} value={one}>
            {STAGE_LABELS[one]}
            {rung(one) === reached && ' (current)'}
            {rung(one) > Math.max(reached, 0) + 1 && ' (preview)'}
          </option>
        ))}
      </Select>
    </div>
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
  const [chosen, setChosen] = useState<{ digest: string | null; names: string[] } | null>(null);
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
  // A choice of tools does not outlive the snapshot that offered them.
  const allowedTools = chosen?.digest === decision.snapshotDigest ? chosen.names : decision.terms.allowedTools;
  const choice = {
    decision,
    allowedTools,
    onToolsChange: (names: string[]) => setChosen({ digest: decision.snapshotDigest, names }),
  };

  return (
    <div className="space-y-5">
      {server.stage === 'suspended' && <Stopped />}
      {!outdated && <RequestElsewhere decision={decision} />}
      <Card flush>
        <div className="flex flex-wrap items-center justify-between gap-3 px-4 py-3">
          <div className="space-y-0.5">
            <a href={allowsApproval(decision.verdict) ? '#satisfied' : '#blockers'} className="block rounded">
              <VerdictSummary decision={decision} />
            </a>
            <Standing decision={decision} />
          </div>
          <StageSelect stage={decision.stage} onChange={onStageChange} />
        </div>
        <Summary decision={decision} />
        {request && (
          <div className="border-t px-4 py-3">
            <RequestSummary request={request} />
          </div>
        )}
      </Card>
      <Section id="changes">
        <Changes decision={decision} />
      </Section>
      <Section id="blockers">
        <Blockers decision={decision} />
        <OpenFindings />
      </Section>
      <Section id="untested">
        <UntestedCard untested={decision.untested} />
      </Section>
      <Stated decision={decision} />
      <Section id="tools">
        {decision.tools.length > 0 && (
          <Card>
            <ToolChoice {...choice} />
          </Card>
        )}
      </Section>
      <Section id="satisfied">
        <MetRows decision={decision} />
      </Section>
      <LatestDecisionPack />
      <div className="sticky bottom-3 z-10 space-y-2 rounded-lg border border-line-strong bg-surface p-3 shadow-lg">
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
        <DecisionBar
          {...choice}
          onApproved={() => {
            setChosen(null);
            onStageChange(null);
          }}
        />
      </div>
    </div>
  );
}

export function ReviewTab(): ReactNode {
  const { server, choice } = useServer();
  const [stage, setStage] = useQueryState('stage', parseAsStringLiteral(DEPLOYED_STAGES));
  if (!isAudited(server.stage)) {
    return (
      <div className="space-y-5">
        <Stopped />
        <LatestDecisionPack />
      </div>
    );
  }
  return <Review key={`${choice} ${stage}`} stage={stage} onStageChange={(next) => void setStage(next)} />;
}
