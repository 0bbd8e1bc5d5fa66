'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { AUDIT_POLL_MS, IDLE_POLL_MS } from '@/components/api/polling';
import type { SignInAs } from '@/components/demo/use-role-switch';
import { Loaded } from '@/components/ui/loaded';
import { Card } from '@/components/ui/card';
import type { Demo } from '@/lib/demo/schemas';
import { FaultsCard } from './faults-card';
import { SampleRow } from './sample-row';
import { Tours } from './tours';

const isAuditing = (demo?: Demo): boolean => demo?.samples.some(({ server }) => server.auditing) ?? false;

export function DemoView({ signInAs }: { signInAs: SignInAs }): ReactNode {
  const demo = useApi(
    'GET /demo',
    {},
    { refetchInterval: ({ state }) => (isAuditing(state.data) ? AUDIT_POLL_MS : IDLE_POLL_MS) },
  );
  return (
    <Loaded query={demo}>
      {({ samples }) => (
        <>
          <Tours samples={samples} signInAs={signInAs} />
          <FaultsCard samples={samples.filter(({ fault }) => fault)} readAt={demo.dataUpdatedAt} />
          <Card flush title="The other samples">
            <ul className="divide-y">
              {samples.map((sample) => !sample.fault && <SampleRow key={sample.name} sample={sample} />)}
            </ul>
          </Card>
          <p className="text-[13px] text-muted">
            What you do here is kept when the demo restarts. To start afresh, stop it and delete the data folder that
            the terminal names. For your own servers, start Gatehouse without <code>--demo</code>.
          </p>
        </>
      )}
    </Loaded>
  );
}
