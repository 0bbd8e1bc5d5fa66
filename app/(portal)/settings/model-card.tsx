'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { RuleProse } from '@/components/findings/rule-prose';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { ErrorState } from '@/components/ui/error-state';
import { Skeleton } from '@/components/ui/skeleton';

const OFF =
  'No catalogue text is sent to a model. To ask one for a second opinion, set `GATEHOUSE_MODEL_URL` and `GATEHOUSE_MODEL` for the portal and each worker, with `GATEHOUSE_MODEL_KEY` and `GATEHOUSE_MODEL_API` if it needs them, and restart.';
const ON =
  'The text of each new or changed tool, prompt and resource is sent to this model. It is set by the `GATEHOUSE_MODEL` variables; a worker that is started apart from the portal reads its own.';

export function ModelCard(): ReactNode {
  const { data, error, refetch } = useApi('GET /settings/model', {});
  const model = data?.model;
  return (
    <Card title="Language model" actions={data && (model ? <Badge tone="info">In use</Badge> : <Badge>Off</Badge>)}>
      {!data && (error ? <ErrorState message={error.message} onRetry={() => void refetch()} /> : <Skeleton />)}
      {data && (
        <div className="space-y-3">
          {model && (
            <DescriptionList
              items={[
                { label: 'Model', value: model.name },
                { label: 'Address', value: model.origin },
                { label: 'API', value: model.api },
              ]}
            />
          )}
          <p className="text-[13px] text-muted">
            <RuleProse text={model ? ON : OFF} />{' '}
            <Link href="/rules/poisoning.model-opinion" prefetch={false} className="link underline">
              What a model may do
            </Link>
          </p>
        </div>
      )}
    </Card>
  );
}
