import type { ReactNode } from 'react';
import { DescriptionList } from '@/components/ui/description-list';
import type { FindingEvidence } from '@/lib/audit/model/rule';
import { ChangeList } from './change-list';
import { CodePath } from './code-path';
import { MarkedSpan } from './marked-span';
import { ServerText } from './server-text';

/** Calls and events are long, and wrap badly beside a label. */
const MAX_INLINE_FACT = 48;

function LongFacts({ facts }: { facts: [string, string][] }): ReactNode {
  return (
    <dl className="divide-y overflow-hidden rounded-md border bg-surface">
      {facts.map(([label, value]) => (
        <div key={label} className="px-3 py-2">
          <dt className="text-xs text-muted">
            <ServerText text={label} />
          </dt>
          <dd className="font-mono text-xs/5">
            <ServerText text={value} limit={500} className="block" />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** With `flow`, the places in the code are one path. */
export function FindingEvidenceView({ evidence, flow }: { evidence: FindingEvidence; flow?: boolean }): ReactNode {
  const { spans = [], changes = [], code = [] } = evidence;
  const facts = Object.entries(evidence.facts ?? {});
  const long = facts.some(([, value]) => value.length > MAX_INLINE_FACT);
  if (spans.length + changes.length + code.length + facts.length === 0)
    return <p className="text-muted">This finding has no further evidence.</p>;
  return (
    <div className="min-w-0 space-y-3">
      {spans.map(({ pointer, text, start, end, revealed }, index) => (
        <figure key={index} className="overflow-hidden rounded-md border bg-surface text-xs/5">
          <figcaption className="border-b bg-canvas px-3 py-1.5 font-mono text-muted">
            <ServerText text={pointer} limit={200} className="block" />
          </figcaption>
          <MarkedSpan text={text} start={start} end={end} className="px-3 py-2.5 font-mono" />
          {revealed && (
            <div className="border-t bg-warning-soft px-3 py-2">
              <p className="font-medium text-warning">Reads as</p>
              <ServerText text={revealed} className="block font-mono" />
            </div>
          )}
        </figure>
      ))}
      {changes.length > 0 && <ChangeList changes={changes} />}
      {code.length > 0 && <CodePath places={code} flow={flow} />}
      {long && <LongFacts facts={facts} />}
      {!long && facts.length > 0 && (
        <DescriptionList
          items={facts.map(([label, value]) => ({
            label: <ServerText text={label} />,
            value: <ServerText mono text={value} />,
          }))}
        />
      )}
    </div>
  );
}
