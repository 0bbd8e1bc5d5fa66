import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { GrowingList } from '@/components/lists/growing-list';
import { CodePath } from '@/components/text/code-path';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { FILE_ORIGINS, type FileOrigin, type MatchedFile, type SourceMatch } from '@/lib/audit/model/source-match';

const LOOKS: Record<FileOrigin, { label: string; tone: Tone }> = {
  unexplained: { label: 'Unexplained', tone: 'danger' },
  unverified: { label: 'Unverified build output', tone: 'warning' },
  built: { label: 'Built from the source', tone: 'neutral' },
  generated: { label: 'Generated', tone: 'neutral' },
  identical: { label: 'Identical', tone: 'success' },
};

function FileLine({ file: { path, origin, reason, places = [] } }: { file: MatchedFile }): ReactNode {
  return (
    <div className="space-y-1.5 text-[13px]">
      <div className="flex flex-wrap items-center gap-2">
        <Badge tone={LOOKS[origin].tone}>{LOOKS[origin].label}</Badge>
        <ServerText mono text={path} limit={200} />
        {reason && <ServerText text={reason} limit={200} className="text-muted" />}
      </div>
      {places.length > 0 && <CodePath places={places} />}
    </div>
  );
}

export function SourceMatchCard({ match: { repository, compared } }: { match: SourceMatch }): ReactNode {
  if (!compared) {
    const text = `${repository} has neither this release’s commit nor a tag for its version, so nothing was compared.`;
    return <Card title="Source comparison" description={<ServerText text={text} />} />;
  }
  const { counts, files, tag, commit } = compared;
  const doubtful = ({ origin }: MatchedFile): boolean => origin === 'unexplained' || origin === 'unverified';
  const [unmapped, mapped] = [files.filter(doubtful), files.filter((file) => !doubtful(file))];
  const render = (file: MatchedFile): ReactNode => <FileLine file={file} />;
  return (
    <Card
      flush
      title="Source comparison"
      description={<ServerText text={`Its files beside ${repository} at ${tag ?? commit?.slice(0, 12)}.`} />}
    >
      <div className="divide-y">
        <p className="flex flex-wrap gap-2 px-4 py-3">
          {FILE_ORIGINS.filter((origin) => counts[origin] > 0).map((origin) => (
            <Badge key={origin} tone={LOOKS[origin].tone}>
              {LOOKS[origin].label}: {counts[origin]}
            </Badge>
          ))}
        </p>
        {unmapped.length > 0 && <GrowingList label="Files that do not map" items={unmapped} render={render} />}
        {mapped.length > 0 && (
          <Disclosure className="px-4 py-3" summary={`${countOf(mapped.length, 'file')} accounted for`}>
            <GrowingList label="Files that map" items={mapped} render={render} />
          </Disclosure>
        )}
      </div>
    </Card>
  );
}
