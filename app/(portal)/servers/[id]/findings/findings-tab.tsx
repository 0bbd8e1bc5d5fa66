'use client';

import type { ReactNode } from 'react';
import { ExceptionList } from '@/components/findings/exception-list';
import { FindingList } from '@/components/findings/finding-list';
import { pollInterval, useServer } from '@/components/servers/server-context';

export function FindingsTab(): ReactNode {
  const { server, choice } = useServer();
  return (
    <div className="space-y-8">
      <FindingList key={choice} serverId={server.id} revision={choice} refetchInterval={pollInterval(server)} />
      <section id="exceptions" className="space-y-3">
        <h2 className="font-semibold">Exceptions</h2>
        <ExceptionList serverId={server.id} />
      </section>
    </div>
  );
}
