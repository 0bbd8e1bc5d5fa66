'use client';

import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { GrowingList } from '@/components/lists/growing-list';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { fieldsOf, stringOf } from '@/components/servers/tool-parameters';
import { useSnapshot } from '@/components/servers/use-snapshot';
import { JsonBlock } from '@/components/text/json-block';
import { ServerText } from '@/components/text/server-text';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import { EmptyState } from '@/components/ui/empty-state';
import { Time } from '@/components/ui/time';
import { ToolTable } from './tool-table';

function Entries({ title, entries }: { title: string; entries: unknown[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <Card flush title={`${title} (${entries.length})`}>
      <GrowingList
        label={title}
        items={entries}
        render={(entry) => {
          const { name, uri, uriTemplate, description } = fieldsOf(entry);
          return (
            <Disclosure
              summary={
                <>
                  <ServerText
                    mono
                    truncate
                    text={[name, uri, uriTemplate].map(stringOf).find(Boolean) ?? '(no name)'}
                  />
                  <ServerText truncate text={stringOf(description)} className="text-muted" />
                </>
              }
            >
              <JsonBlock value={entry} />
            </Disclosure>
          );
        }}
      />
    </Card>
  );
}

export function ToolsTab(): ReactNode {
  const { revision } = useServer();
  const query = useSnapshot(revision.snapshot?.id);
  if (!revision.snapshot) {
    return (
      <EmptyState
        icon={Wrench}
        title="No tools listed yet"
        description={
          revision.activeRun
            ? 'They appear here when the audit ends.'
            : 'They appear here once an audit reaches the server, or a saved catalogue is attached.'
        }
      />
    );
  }
  const snapshot = query.data;
  if (!snapshot) return <Pending query={query} />;
  const { artifact } = snapshot;
  return (
    <div className="space-y-5">
      {snapshot.origin === 'saved' && (
        <Callout tone="warning" title="Saved catalogue, not live">
          These tools come from a file. The running server may offer others.
        </Callout>
      )}
      {!snapshot.complete && (
        <Callout tone="warning" title="This list is incomplete">
          The server stopped before it had listed everything.
        </Callout>
      )}
      {snapshot.card && (
        <Callout tone="info" title="An A2A agent">
          Its skills are listed and approved as tools. A card cannot mark a skill as read-only.
        </Callout>
      )}
      <ToolTable tools={snapshot.tools} />
      {snapshot.card && (
        <Card title="Agent card">
          <JsonBlock value={snapshot.card} />
        </Card>
      )}
      {snapshot.instructions && (
        <Card title="Instructions to the model">
          <ServerText text={snapshot.instructions} className="text-[13px]" />
        </Card>
      )}
      <Entries title="Prompts" entries={snapshot.prompts} />
      <Entries title="Resources" entries={snapshot.resources} />
      <Card title="Snapshot">
        <DescriptionList
          items={[
            { label: 'Digest', value: <Digest value={snapshot.digest} /> },
            { label: 'First seen', value: <Time value={snapshot.createdAt} format="local" /> },
            {
              label: 'Protocol version',
              value: snapshot.protocolVersion && <ServerText text={snapshot.protocolVersion} limit={100} />,
            },
            { label: 'Transport', value: snapshot.transport },
            {
              label: 'Listed with',
              value:
                snapshot.identity === 'anonymous' ? 'No credentials' : <ServerText mono text={snapshot.identity} />,
            },
            ...(artifact
              ? [
                  {
                    label: 'Artifact',
                    value: <ServerText mono text={[artifact.name, artifact.version].filter(Boolean).join(' ')} />,
                  },
                  { label: 'Artifact hash', value: <Digest value={artifact.hash} /> },
                ]
              : []),
          ]}
        />
      </Card>
    </div>
  );
}
