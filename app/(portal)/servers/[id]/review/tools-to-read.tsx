'use client';

import { useState, type ReactNode } from 'react';
import { Disclosure } from '@/components/servers/disclosure';
import { GrowingList } from '@/components/servers/growing-list';
import { Pending } from '@/components/servers/pending';
import { useServer } from '@/components/servers/server-context';
import { ToolDetail, ToolMarks, ToolName } from '@/components/servers/tool-detail';
import { useSnapshot } from '@/components/servers/use-snapshot';
import { ServerText } from '@/components/text/server-text';

function Catalogue({ snapshotId }: { snapshotId: string }): ReactNode {
  const query = useSnapshot(snapshotId);
  if (!query.data) return <Pending query={query} />;
  const { instructions, tools } = query.data;
  return (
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
  );
}

/** The tools of the table being read, even after the server has moved on to another snapshot. */
export function ToolsToRead({ digest }: { digest: string }): ReactNode {
  const current = useServer().revision.snapshot;
  const [snapshot, setSnapshot] = useState<typeof current>(null);
  if (!snapshot && current?.digest === digest) setSnapshot(current);
  if (!snapshot) return null;
  return (
    <Disclosure className="py-1" summary={<span className="link">Read the tools ({snapshot.toolCount})</span>}>
      <Catalogue snapshotId={snapshot.id} />
    </Disclosure>
  );
}
