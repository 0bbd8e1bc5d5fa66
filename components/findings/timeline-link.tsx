import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { can } from '@/lib/access/permissions';
import type { FindingView } from '@/lib/findings/schemas';

/** Only the latest test has a timeline, so a resolved finding's calls are no longer in it. */
export function TimelineLink({ finding }: { finding: FindingView }): ReactNode {
  const me = useMe();
  const { id, suite, server, revision, status } = finding;
  if (suite !== 'runtime' || revision === 'earlier' || status === 'resolved' || !can(me, 'evidence:read', server))
    return null;
  const query = new URLSearchParams({ ...(revision === 'candidate' && { revision }), finding: id, kind: 'all' });
  return (
    <Link href={`/servers/${server.id}/behaviour?${query}#timeline`} className="link block w-fit text-[13px]">
      See it in the timeline
    </Link>
  );
}
