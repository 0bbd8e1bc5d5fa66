'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { suiteLabel } from '@/components/lists/filters';
import { ServerLink } from '@/components/lists/server-link';
import { FindingStatusBadge } from '@/components/status/finding-status-badge';
import { SeverityBadge } from '@/components/status/severity-badge';
import { StageBadge } from '@/components/status/stage-badge';
import { FindingEvidenceView } from '@/components/text/finding-evidence-view';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { DescriptionList } from '@/components/ui/description-list';
import { ErrorState } from '@/components/ui/error-state';
import { Skeleton } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import { ORIGINAL_SEVERITY_FACT } from '@/lib/audit/evaluate/severity-bounds';
import { isOpen, type Resolution } from '@/lib/findings/lifecycle';
import type { FindingView } from '@/lib/findings/schemas';
import { CredentialsLink } from './credentials-link';
import { ExceptionState } from './exception-state';
import { RevisionBadge } from './finding-columns';
import { FindingHistory } from './finding-history';
import { RuleProse } from './rule-prose';
import { SameFlaw } from './same-flaw';
import { TimelineLink } from './timeline-link';

const RESOLUTIONS: Record<Resolution, string> = {
  repaired: 'A later audit or accepted scan no longer found it.',
  're-approved': 'The change was reviewed and approved.',
  'rule-changed': 'The rule changed and no longer reports it.',
  'context-changed': 'Nothing was repaired: the server’s neighbours changed, or a reviewer corrected a tool.',
  retired: 'The server or revision is no longer in use.',
};

export function FindingBadges({ finding }: { finding: FindingView }): ReactNode {
  const original = finding.evidence.facts?.[ORIGINAL_SEVERITY_FACT];
  return (
    <span className="flex flex-wrap items-center gap-1.5">
      <SeverityBadge severity={finding.severity} />
      <FindingStatusBadge status={finding.status} />
      {original && <Badge>Changed by policy from {original}</Badge>}
      {finding.overdue && <Badge tone="danger">Overdue</Badge>}
      <RevisionBadge revision={finding.revision} />
      <ServerText truncate text={finding.server.name} className="max-w-64 text-[13px] text-muted" />
    </span>
  );
}

export function FindingPlaceholder({ query: { error, refetch } }: { query: UseQueryResult }): ReactNode {
  if (error) return <ErrorState message={error.message} onRetry={() => void refetch()} />;
  return (
    <div className="space-y-4">
      <Skeleton className="w-2/3" />
      <Skeleton className="h-32" />
      <Skeleton className="h-48" />
    </div>
  );
}

/** Other findings with several places list separate sightings. */
function isPath({ suite, doc, evidence }: FindingView): boolean {
  return suite === 'source' && (doc === null || Boolean(evidence.code?.[0]?.note));
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="space-y-2">
      <h2 className="text-[13px] font-semibold">{title}</h2>
      {children}
    </section>
  );
}

function Facts({ finding }: { finding: FindingView }): ReactNode {
  const { server, tool, doc, dueAt } = finding;
  const items = [
    {
      label: 'Server',
      value: (
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <ServerLink server={server} />
          <StageBadge stage={server.stage} />
        </span>
      ),
    },
    { label: 'Tool', value: tool && <ServerText mono text={tool} limit={200} /> },
    {
      label: 'Rule',
      value: finding.rule.startsWith('imported.') ? (
        `${finding.rule} · from an uploaded scan`
      ) : (
        <>
          <Link href={`/rules/${doc?.id ?? finding.rule}`} prefetch={false} className="link font-mono text-xs">
            {doc?.id ?? finding.rule}
          </Link>{' '}
          <span className="text-muted">· {suiteLabel(finding.suite)}</span>
        </>
      ),
    },
    { label: 'Confidence', value: <span className="capitalize">{finding.confidence}</span> },
    { label: 'CWE', value: doc?.cwe.join(', ') },
    { label: 'OWASP MCP Top 10', value: doc?.owasp.join(', ') },
    { label: 'Opened', value: <Time value={finding.openedAt} format="local" /> },
    {
      label: 'Due',
      value: dueAt && isOpen(finding.status) && (
        <span className={finding.overdue ? 'text-danger' : undefined}>
          <Time value={dueAt} format="local" /> (<Time value={dueAt} />)
        </span>
      ),
    },
  ];
  return <DescriptionList items={items.filter(({ value }) => value)} />;
}

export function FindingDetail({ finding }: { finding: FindingView }): ReactNode {
  const { doc, exceptions, resolvedAt, resolution } = finding;
  return (
    <div className="@container">
      <div className="grid gap-6 @4xl:grid-cols-[minmax(0,1fr)_26rem] @4xl:gap-10">
        <div className="min-w-0 space-y-6">
          {resolvedAt && resolution && (
            <Callout tone="success">
              Resolved <Time value={resolvedAt} />. {RESOLUTIONS[resolution]}
            </Callout>
          )}
          <ServerText text={finding.message} className="block" />
          <Section title="Evidence">
            <FindingEvidenceView evidence={finding.evidence} flow={isPath(finding)} />
            <TimelineLink finding={finding} />
          </Section>
          {finding.sameFlaw.length > 0 && (
            <Section title={finding.suite === 'source' ? 'Proved in the sandbox' : 'The same flaw in its source'}>
              <SameFlaw findings={finding.sameFlaw} />
            </Section>
          )}
          {doc && (
            <>
              <Section title="Why it matters">
                <p className="text-muted">
                  <RuleProse text={doc.why} />
                </p>
              </Section>
              <Section title="Remedy">
                <p className="text-muted">
                  <RuleProse text={doc.remedy} />
                </p>
                <CredentialsLink finding={finding} />
                {finding.severity === 'critical' && isOpen(finding.status) && (
                  <p className="text-muted">The risk of a critical finding cannot be accepted.</p>
                )}
              </Section>
            </>
          )}
        </div>
        <div className="min-w-0 space-y-6">
          <Section title="Details">
            <Facts finding={finding} />
          </Section>
          {exceptions.length > 0 && (
            <Section title="Exceptions">
              {exceptions.map((exception) => (
                <div key={exception.id} className="space-y-1.5 rounded-md border p-3 text-[13px]">
                  <ExceptionState exception={exception} />
                  <ServerText text={exception.reason} className="block" />
                  <p className="text-xs wrap-anywhere text-muted">
                    Owned by <bdi>{exception.owner.name}</bdi>. Granted by <bdi>{exception.grantedByName}</bdi> on{' '}
                    <Time value={exception.createdAt} format="date" />.
                  </p>
                </div>
              ))}
            </Section>
          )}
          <Section title="History">
            <FindingHistory history={finding.history} />
          </Section>
        </div>
      </div>
    </div>
  );
}
