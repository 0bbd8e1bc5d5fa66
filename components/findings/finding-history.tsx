import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Time } from '@/components/ui/time';
import type { FindingView, NoteKind } from '@/lib/findings/schemas';

const DEEDS: Record<NoteKind, string> = {
  opened: 'opened this finding',
  changed: 'saw it change',
  comment: 'commented',
  acknowledged: 'acknowledged it',
  accepted: 'accepted the risk',
  'false-positive': 'marked it a false positive',
  reopened: 'reopened it',
  resolved: 'resolved it',
};

export function FindingHistory({ history }: Pick<FindingView, 'history'>): ReactNode {
  return (
    <ol className="ml-1 space-y-3 border-l text-[13px]">
      {history.map(({ id, kind, authorName, text, createdAt }) => (
        <li key={id} className="relative pl-4 wrap-anywhere">
          <span aria-hidden className="absolute top-1.5 -left-[4.5px] size-2 rounded-full bg-line-strong" />
          <bdi className="font-medium">{authorName ?? 'Gatehouse'}</bdi> {DEEDS[kind]}{' '}
          <Time value={createdAt} className="text-muted" />
          {text && <ServerText text={text} className="mt-1 block rounded-md bg-subtle px-3 py-2" />}
        </li>
      ))}
    </ol>
  );
}
