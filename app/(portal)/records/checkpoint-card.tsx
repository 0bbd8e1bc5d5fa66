'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { toastError } from '@/components/api/toast-error';
import { Pending } from '@/components/ui/pending';
import { VerificationResult } from '@/components/trail/verification-result';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import { Time } from '@/components/ui/time';

function Saveable({ name, text, children }: { name: string; text: string; children: ReactNode }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-3">
      <span>{children}</span>
      <Button asChild size="sm" variant="ghost">
        <a download={name} href={`data:application/octet-stream,${encodeURIComponent(text)}`}>
          <Download aria-hidden />
          {name}
        </a>
      </Button>
    </span>
  );
}

export function CheckpointCard(): ReactNode {
  const query = useApi('GET /trail-checkpoint', {}, { refetchInterval: IDLE_POLL_MS });
  const sign = useAction('POST /trail-checkpoint');
  const verify = useAction('POST /trail-verifications');
  const { checkpoint, publicKey, problem, events = 0 } = query.data ?? {};

  const latest = checkpoint && (
    <Saveable name="checkpoint.json" text={JSON.stringify(checkpoint, null, 2)}>
      Event {checkpoint.seq.toLocaleString('en')} of {events.toLocaleString('en')}, <Time value={checkpoint.at} />
    </Saveable>
  );
  const key = publicKey && (
    <Saveable name="signing-key.pub" text={publicKey.pem}>
      Ed25519 <Digest value={publicKey.fingerprint} length={16} label="Copy the fingerprint" />
    </Saveable>
  );
  return (
    <Card
      title="Checkpoints"
      description="The trail is signed every minute. Keep the public key and a checkpoint somewhere else."
      actions={
        <>
          <Button pending={sign.isPending} onClick={() => sign.mutate({}, { onError: toastError })}>
            Sign now
          </Button>
          <Button pending={verify.isPending} onClick={() => verify.mutate({}, { onError: toastError })}>
            Verify the trail
          </Button>
        </>
      }
    >
      {query.data ? (
        <div className="space-y-4">
          {problem && (
            <Callout tone="danger" title="The trail cannot be signed">
              {problem}
            </Callout>
          )}
          {verify.data && <VerificationResult report={verify.data} />}
          <DescriptionList
            items={[
              { label: 'Latest checkpoint', value: latest ?? 'None yet' },
              { label: 'Public key', value: key ?? (problem ? 'Unknown' : 'Made with the first checkpoint') },
            ]}
          />
        </div>
      ) : (
        <Pending query={query} />
      )}
    </Card>
  );
}
