'use client';

import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { countOf } from '@/components/ui/format';
import { GrowingList } from '@/components/lists/growing-list';
import { Pending } from '@/components/ui/pending';
import { ToolDetail, ToolMarks, ToolName } from '@/components/servers/tool-detail';
import { useSnapshot } from '@/components/servers/use-snapshot';
import { ServerText } from '@/components/text/server-text';

export function ToolsToRead({ snapshotId }: { snapshotId: string }): ReactNode {
  const query = useSnapshot(snapshotId);
  if (!query.data) return <Pending query={query} />;
  const { instructions, tools } = query.data;
  return (
    <>
      {tools.length > 1 && (
        <p className="mb-1 text-xs font-medium">{countOf(tools.length, 'tool')} to read, in the list below</p>
      )}
      <div tabIndex={0} className="max-h-[32rem] overflow-y-auto rounded-md border">
        {instructions && (
          <div className="border-b px-4 py-2.5">
            <p className="font-medium">Instructions to the model</p>
            <ServerText text={instructions} limit={4000} />
          </div>
        )}
        {tools.length === 0 && <p className="px-4 py-2.5 text-muted">The server lists no tools.</p>}
        <GrowingList
          label="Tools"
          items={tools}
          render={(tool) => (
            <Disclosure
              defaultOpen
              summary={
                <>
                  <ToolName tool={tool} />
                  <ToolMarks tool={tool} />
                </>
              }
            >
              <ToolDetail tool={tool} />
            </Disclosure>
          )}
        />
      </div>
    </>
  );
}
