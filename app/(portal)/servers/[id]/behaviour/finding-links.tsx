import Link from 'next/link';
import type { ReactNode } from 'react';
import { SeverityBadge } from '@/components/status/severity-badge';
import type { FindingRef } from '@/lib/behaviour/schemas';

export function FindingLinks({ findings }: { findings: FindingRef[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <ul aria-label="Findings" className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {findings.map(({ id, title, severity }) => (
        <li key={id} className="flex items-center gap-1.5">
          <SeverityBadge severity={severity} />
          <Link href={`/findings/${id}`} prefetch={false} className="link">
            {title}
          </Link>
        </li>
      ))}
    </ul>
  );
}
