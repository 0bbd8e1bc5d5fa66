'use client';

import { Unplug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { NewTokenDialog } from '@/components/tokens/new-token-dialog';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { CopyBlock } from '@/components/ui/copy-block';
import { EmptyState } from '@/components/ui/empty-state';
import { SegmentedControl } from '@/components/ui/segmented-control';
import type { GatewayView } from '@/lib/gateway/enforcement/gateway-view';

export function EndpointCard({ view }: { view: GatewayView }): ReactNode {
  const { endpoint, clients, served, audience, enforcement } = view;
  const create = useAction('POST /gateway-tokens');
  const [creating, setCreating] = useState(false);
  const [chosen, setChosen] = useState('');
  const config = clients.find(({ client }) => client === chosen) ?? clients[0];
  return (
    <Card
      title="Connect a client"
      actions={endpoint && <Button onClick={() => setCreating(true)}>New gateway token</Button>}
    >
      {endpoint && config ? (
        <div className="space-y-3">
          {!served && (
            <Callout tone="warning">The gateway denies every call until this server has an approval in force.</Callout>
          )}
          {served && !audience?.includesCaller && (
            <Callout tone="warning">You are not in this stage’s audience, so your calls would be denied.</Callout>
          )}
          <CopyBlock text={endpoint} label="Copy the endpoint" />
          <SegmentedControl
            label="Client"
            value={config.client}
            onValueChange={setChosen}
            options={clients.map(({ client }) => ({ value: client, label: client }))}
          />
          <p className="text-[13px] text-muted">
            Add this to <code className="font-mono text-fg">{config.file}</code>. {config.hint}
          </p>
          <CopyBlock text={config.text} label={`Copy the config for ${config.client}`} />
        </div>
      ) : (
        <EmptyState
          icon={Unplug}
          title="No Gatehouse endpoint"
          description={
            enforcement.by === 'own-gateway'
              ? 'Connect through your own gateway.'
              : 'Its address and client configs show here once a Gatehouse gateway serves it.'
          }
        />
      )}
      {creating && (
        <NewTokenDialog
          title="New gateway token"
          create={(body) => create.mutateAsync({ body })}
          onClose={() => setCreating(false)}
        />
      )}
    </Card>
  );
}
