import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/me';
import { can } from '@/lib/access/permissions';
import { isOpen } from '@/lib/findings/lifecycle';
import type { FindingView } from '@/lib/findings/schemas';

/** The rule's remedy also serves the command line, so it cannot say where in the portal a secret is replaced. */
export function CredentialsLink({ finding }: { finding: FindingView }): ReactNode {
  const me = useMe();
  const { rule, server, status } = finding;
  if (rule !== 'secrets.launch-settings' || !isOpen(status) || !can(me, 'servers:edit', server)) return null;
  return (
    <p className="text-muted">
      Replace it under{' '}
      <Link href={`/servers/${server.id}/settings`} className="link">
        Credentials in the server’s settings
      </Link>
      . The audit that follows resolves this finding.
    </p>
  );
}
