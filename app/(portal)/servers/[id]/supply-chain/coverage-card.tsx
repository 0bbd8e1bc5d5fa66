import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Time } from '@/components/ui/time';
import type { Inspection } from '@/lib/audit/model/inspection';
import { SOURCE_TITLES } from '@/lib/platform/outside-sources';
import { PART_TITLES, type InspectionSummary, type PartState } from '@/lib/supply-chain/summary';

/** "Checked" is not green: it says that a part was looked at, not that it is sound. */
const LOOKS: Record<PartState['state'], { label: string; tone: Tone }> = {
  checked: { label: 'Checked', tone: 'info' },
  partial: { label: 'Partly unknown', tone: 'warning' },
  unknown: { label: 'Unknown', tone: 'warning' },
  off: { label: 'Turned off', tone: 'warning' },
  'not-applicable': { label: 'Does not apply', tone: 'neutral' },
};

interface CoverageProps {
  summary: InspectionSummary;
  facts: Inspection;
  changedAt: string | null;
}

export function CoverageCard({ summary: { parts, off }, facts, changedAt }: CoverageProps): ReactNode {
  const gaps = parts.filter(({ state }) => state === 'unknown' || state === 'partial');
  return (
    <Card
      flush
      title="What was checked"
      description={
        <>
          Read on every audit, without running the server.{' '}
          {changedAt && (
            <>
              Last changed <Time value={changedAt} />.
            </>
          )}
        </>
      }
    >
      <ul className="grid grid-cols-2 gap-px bg-line md:grid-cols-4">
        {parts.map(({ part, state, reason }) => (
          <li key={part} className="flex flex-col gap-1.5 bg-surface px-4 py-3 text-[13px]">
            <span className="font-medium">{PART_TITLES[part]}</span>
            <Badge tone={LOOKS[state].tone}>{LOOKS[state].label}</Badge>
            {state === 'not-applicable' && reason && (
              <ServerText text={reason} limit={120} className="text-xs text-muted" />
            )}
          </li>
        ))}
      </ul>
      {gaps.length + off.length > 0 && (
        <ul aria-label="Not checked" className="space-y-1.5 border-t bg-warning-soft px-4 py-3 text-[13px]">
          {gaps.map(({ part, state, reason }) => (
            <li key={part}>
              <span className="font-medium">{PART_TITLES[part]}: </span>
              <ServerText text={reason ?? ''} limit={300} className="inline" />
              {state === 'unknown' && facts[part] && ' What is shown below is from an earlier audit.'}
            </li>
          ))}
          {off.length > 0 && (
            <li>
              <span className="font-medium">Turned off, so not asked: </span>
              {off.map((source) => SOURCE_TITLES[source]).join(' · ')}
            </li>
          )}
        </ul>
      )}
    </Card>
  );
}
