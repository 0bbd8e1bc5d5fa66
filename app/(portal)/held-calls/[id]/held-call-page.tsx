'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction, useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { controlLabel, InvestigationLink } from '@/components/calls/call-parts';
import { ServerLink } from '@/components/lists/server-link';
import { Loaded } from '@/components/ui/loaded';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { can, refusal as whyNot } from '@/lib/access/permissions';
import { isOpen, type HeldCallView, type HeldContent } from '@/lib/gateway/held/schemas';
import { stageName } from '@/lib/inventory/stages';
import { HeldStatusBadge } from '../held-status';
import { Payload } from './payload';

function Arguments({ named }: { named: HeldContent['resources'] }): ReactNode {
  if (named.length === 0) return <span className="text-muted">No argument names one.</span>;
  return named.map(({ argument, value }, index) => (
    <div key={index}>
      <ServerText mono text={value} className="font-medium" />{' '}
      <ServerText text={`(${argument})`} className="text-muted" />
    </div>
  ));
}

function Facts({ held }: { held: HeldCallView }): ReactNode {
  const { identity, server, target, stage, content, holds, off, readOn, policyVersion, traceId } = held;
  const mayFollow = can(useMe(), 'calls:read');
  const who = [identity.name, identity.email ?? 'a workload', identity.tenant && `tenant ${identity.tenant}`];
  const policy = (
    <>
      {holds.map(({ control, reason }) => (
        <p key={control}>{reason}</p>
      ))}
      {readOn && (
        <div className="flex gap-1">
          It had read on <ServerLink server={readOn} />
        </div>
      )}
      <p className="text-muted">Its arguments passed the other checks of policy version {policyVersion}.</p>
      {off.length > 0 && (
        <p className="text-danger">Turned off: {off.map((one) => controlLabel(one).toLowerCase()).join('; ')}.</p>
      )}
    </>
  );
  const items = [
    { label: 'Caller', value: <ServerText text={who.filter(Boolean).join(', ')} /> },
    {
      label: 'Server',
      value: (
        <>
          <ServerLink server={server} />
          <ServerText text={`${target}, in ${stageName(stage)}`} className="text-muted" />
        </>
      ),
    },
    { label: 'Destination', value: content && <Arguments named={content.destinations} /> },
    { label: 'Resource', value: content && <Arguments named={content.resources} /> },
    { label: 'Policy result', value: policy },
    {
      label: 'Before this call',
      value: mayFollow && (
        <InvestigationLink by="traceId" id={traceId}>
          Follow its trace
        </InvestigationLink>
      ),
    },
  ];
  return <DescriptionList items={items.filter(({ value }) => value)} />;
}

function Decision({ held: { id, status, payloadHash, expiresAt, refusal } }: { held: HeldCallView }): ReactNode {
  const decide = useAction('POST /held-calls/{id}/decisions');
  const [note, setNote] = useState('');
  const cannotDecline = whyNot(useMe(), 'held-calls:decide');
  const send = (choice: 'approved' | 'declined'): void =>
    decide.mutate(
      { id, body: { status: choice, payloadHash, note } },
      {
        onSuccess: () =>
          toast.success(choice === 'approved' ? 'Approved. The caller can send it again now.' : 'Declined.'),
      },
    );
  const waits = status === 'waiting';
  return (
    <Card
      title={waits ? 'Decision' : 'Waiting for the caller to send it again'}
      description={
        <>
          An approval is for exactly this payload, once. Expires <Time value={expiresAt} />.
        </>
      }
    >
      <div className="space-y-3">
        {waits && refusal && <Callout tone="info">{refusal}</Callout>}
        {decide.error && <Callout tone="danger">{decide.error.message}</Callout>}
        <div className="flex flex-wrap items-end gap-2">
          <Field label="Note" optional className="flex-1 basis-64">
            <Input value={note} maxLength={2000} onChange={(event) => setNote(event.target.value)} />
          </Field>
          <Button pending={decide.isPending} disabledReason={cannotDecline} onClick={() => send('declined')}>
            {waits ? 'Decline' : 'Withdraw approval'}
          </Button>
          {waits && (
            <Button
              variant="primary"
              pending={decide.isPending}
              disabledReason={refusal}
              onClick={() => send('approved')}
            >
              Approve once
            </Button>
          )}
        </div>
      </div>
    </Card>
  );
}

export function HeldCallPage({ id }: { id: string }): ReactNode {
  const query = useApi('GET /held-calls/{id}', { id }, { refetchInterval: 5000 });
  const held = query.data;
  return (
    <div className="max-w-3xl space-y-5">
      <PageHeader
        title={held ? <ServerText text={`Call of ${held.tool}`} /> : 'Held call'}
        breadcrumb={[{ label: 'Held calls', href: '/held-calls' }]}
        badges={held && <HeldStatusBadge status={held.status} />}
        description={
          held?.decidedByName && <ServerText text={`Decided by ${held.decidedByName}. ${held.decisionNote}`} />
        }
      />
      <Loaded query={query}>
        {(call) => (
          <>
            <Card>
              <Facts held={call} />
            </Card>
            <Card title="Payload" actions={<Digest value={call.payloadHash} label="Copy its hash" />}>
              {call.content ? (
                <Payload json={call.content.payload} />
              ) : (
                <p className="text-[13px] text-muted">It is erased once the call is made, declined or expired.</p>
              )}
            </Card>
            {isOpen(call.status) && <Decision held={call} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
