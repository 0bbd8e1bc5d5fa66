import Link from 'next/link';
import type { ReactNode } from 'react';
import { ServerLink } from '@/components/lists/server-link';
import { ServerText } from '@/components/text/server-text';
import { DescriptionList } from '@/components/ui/description-list';
import { Time } from '@/components/ui/time';
import type { CallEventView } from '@/lib/calls/schemas';
import { CallOutcome, InvestigationLink } from './call-parts';

const PLAIN_FIELDS = {
  actor: 'Person',
  workload: 'Workload',
  tenant: 'Tenant',
  method: 'Method',
  tool: 'Tool',
  resource: 'Resource',
  destination: 'Destination',
  credential: 'Credential',
  scope: 'Scope',
  errorClass: 'Error class',
  redaction: 'Redaction',
  requestBytes: 'Bytes sent',
  responseBytes: 'Bytes returned',
  records: 'Records',
  durationMs: 'Milliseconds',
  approvalId: 'Approval',
  policyVersion: 'Policy version',
  schemaHash: 'Schema hash',
  payloadHash: 'Payload hash',
  source: 'Gateway',
  sourceEventId: 'Its id there',
  id: 'Event id',
} satisfies Partial<Record<keyof CallEventView, string>>;

/** Every field that an event has. */
export function EventFields({ event }: { event: CallEventView }): ReactNode {
  const { at, server, traceId, sessionId, heldCallId } = event;
  const plain = Object.entries(PLAIN_FIELDS).map(([field, label]) => {
    const value = event[field as keyof typeof PLAIN_FIELDS] ?? null;
    return {
      label,
      value: value !== null && <ServerText text={String(value)} mono={/(?:Id|Hash|^id|^resource)$/.test(field)} />,
    };
  });
  const items = [
    { label: 'Time', value: <Time value={at} format="local" /> },
    { label: 'Outcome', value: <CallOutcome event={event} /> },
    { label: 'Server', value: server && <ServerLink server={server} tab="gateway" /> },
    { label: 'Trace', value: traceId && <InvestigationLink by="traceId" id={traceId} /> },
    { label: 'Session', value: sessionId && <InvestigationLink by="sessionId" id={sessionId} /> },
    {
      label: 'Held call',
      value: heldCallId && (
        <Link href={`/held-calls/${heldCallId}`} prefetch={false} className="link">
          Open it
        </Link>
      ),
    },
    ...plain,
  ];
  return <DescriptionList items={items.filter(({ value }) => value)} />;
}
