import type { ReactNode } from 'react';
import { ServerLink } from '@/components/lists/server-link';
import { StageBadge } from '@/components/status/stage-badge';
import type { Demo } from '@/lib/demo/schemas';

export type Sample = Demo['samples'][number];

/** `children` are its actions. */
export function SampleRow({ sample, children }: { sample: Sample; children?: ReactNode }): ReactNode {
  const { server, example, shows, fault } = sample;
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3 text-[13px]">
      <div className="flex w-full items-center gap-x-2 gap-y-1 md:w-40 md:flex-col md:items-start">
        <ServerLink server={server} />
        <StageBadge stage={server.stage} />
      </div>
      <p className="min-w-0 flex-1 basis-64 text-muted">
        <strong className="font-medium text-fg">{example}.</strong> {shows}
        {fault && <span className="block">Repair: {fault.repair}</span>}
      </p>
      {children}
    </li>
  );
}
