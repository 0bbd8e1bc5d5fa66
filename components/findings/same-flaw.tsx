import Link from 'next/link';
import type { ReactNode } from 'react';
import { FindingStatusBadge } from '@/components/status/finding-status-badge';
import { SeverityBadge } from '@/components/status/severity-badge';
import { FindingEvidenceView } from '@/components/text/finding-evidence-view';
import { ServerText } from '@/components/text/server-text';
import type { FindingView } from '@/lib/findings/schemas';

/** The other side of one flaw: its path in the source, or its proof in the sandbox. */
export function SameFlaw({ findings }: { findings: FindingView['sameFlaw'] }): ReactNode {
  return findings.map(({ id, title, severity, status, suite, message, evidence }) => (
    <div key={id} className="space-y-3 rounded-md border p-3 text-[13px]">
      <div className="flex flex-wrap items-center gap-2">
        <SeverityBadge severity={severity} />
        <FindingStatusBadge status={status} />
        <Link href={`/findings/${id}`} prefetch={false} className="link font-medium">
          {title}
        </Link>
      </div>
      <ServerText text={message} className="block" />
      <FindingEvidenceView evidence={evidence} flow={suite === 'source'} />
    </div>
  ));
}
