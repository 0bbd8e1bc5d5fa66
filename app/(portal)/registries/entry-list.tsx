import type { ReactNode } from 'react';
import { ServerLink } from '@/components/lists/server-link';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { countOf } from '@/components/ui/format';
import type { Counts, EntryFields } from '@/lib/registries/schemas';

export function describeCounts({ listed, filtered, added, known, problems }: Counts): string {
  const parts = { new: added, 'known already': known, 'left out by the filter': filtered, 'with a problem': problems };
  const said = Object.entries(parts).flatMap(([label, count]) =>
    count > 0 ? `${count.toLocaleString('en')} ${label}` : [],
  );
  return listed === 0 ? 'It lists nothing.' : `${countOf(listed, 'entry', 'entries')}: ${said.join(', ')}.`;
}

export function EntryList({ entries }: { entries: EntryFields[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <ul aria-label="Entries" className="divide-y rounded-md border text-[13px]">
      {entries.map(({ name, target, server, problem }, at) => (
        <li key={at} className="flex flex-wrap items-start justify-between gap-x-4 gap-y-1 px-3 py-2">
          <div className="min-w-0 flex-1 basis-64">
            <ServerText truncate text={name} />
            {target && <ServerText truncate mono text={target} className="text-muted" />}
            {problem && <ServerText text={problem} className="text-danger" />}
          </div>
          {server ? <ServerLink server={server} /> : !problem && <Badge tone="info">New</Badge>}
        </li>
      ))}
    </ul>
  );
}
