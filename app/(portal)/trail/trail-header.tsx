'use client';

import type { ReactNode } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { VerificationResult } from '@/components/trail/verification-result';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { PageHeader } from '@/components/ui/page-header';
import { can } from '@/lib/access/permissions';

export function TrailHeader(): ReactNode {
  const verifies = can(useMe(), 'settings:manage');
  const { checkpoint, problem } = useApi('GET /trail-checkpoint', {}, { refetchInterval: 60_000 }).data ?? {};
  const verify = useAction('POST /trail-verifications');
  const signed = checkpoint && !problem ? `, and signed up to event ${checkpoint.seq.toLocaleString('en')}` : '';
  return (
    <>
      <PageHeader
        title="Trail"
        description={`Every change, newest first. Events are only ever added, chained by their hashes${signed}.`}
        actions={
          verifies && (
            <Button pending={verify.isPending} onClick={() => verify.mutate({}, { onError: toastError })}>
              Verify the trail
            </Button>
          )
        }
      />
      {problem && (
        <Callout tone="danger" title="The trail cannot be signed">
          {problem}
        </Callout>
      )}
      {verify.data && <VerificationResult report={verify.data} />}
    </>
  );
}
