import Link from 'next/link';
import type { ReactNode } from 'react';
import { ServerLink } from '@/components/lists/server-link';
import { ServerText } from '@/components/text/server-text';
import { countOf } from '@/components/ui/format';
import { OWN_SOURCE } from '@/lib/calls/event';
import type { AuthorityChain as Chain } from '@/lib/calls/schemas';
import { stageName } from '@/lib/inventory/stages';

const CREDENTIALS: Record<string, string> = { user: 'The caller’s own', shared: 'A shared one', none: 'None needed' };

function ChainLink({
  title,
  notes,
  children,
}: {
  title: string;
  notes: (string | null)[];
  children: ReactNode;
}): ReactNode {
  return (
    <li className="min-w-0 flex-1 basis-40 space-y-0.5 rounded-md border bg-canvas px-3 py-2 wrap-anywhere">
      <p className="text-xs text-muted">{title}</p>
      <div className="font-medium">{children}</div>
      {notes.map(
        (note) =>
          note && (
            <div key={note} className="text-xs text-muted">
              <ServerText text={note} />
            </div>
          ),
      )}
    </li>
  );
}

/** From the caller to the server, with what allowed each step. */
export function AuthorityChain({ chain }: { chain: Chain }): ReactNode {
  const { actor, workload, workloadOwner, tenant, token, source, approval, policyVersion, credential, scope, server } =
    chain;
  return (
    <div className="space-y-2 text-[13px]">
      <ol className="flex flex-wrap gap-2">
        <ChainLink
          title="1. Caller"
          notes={[
            actor && workload && `Through ${workload}`,
            workloadOwner && `Owned by ${workloadOwner}`,
            tenant && `Tenant ${tenant}`,
          ]}
        >
          <ServerText text={actor ?? workload ?? 'Unknown'} />
        </ChainLink>
        <ChainLink title="2. Gateway" notes={[token && `Token “${token}”`]}>
          <ServerText text={source === OWN_SOURCE ? 'Gatehouse' : source} />
        </ChainLink>
        <ChainLink
          title="3. Approval"
          notes={[
            approval && `By ${approval.approvers.join(' and ')}, ${approval.createdAt.slice(0, 10)}`,
            policyVersion && `Policy version ${policyVersion}`,
          ]}
        >
          {approval ? `For ${stageName(approval.stage)}` : <span className="text-danger">None in force</span>}
        </ChainLink>
        <ChainLink title="4. Upstream credential" notes={[scope && `Scope: ${scope}`]}>
          {CREDENTIALS[credential ?? ''] ?? 'None recorded'}
        </ChainLink>
        <ChainLink title="5. Server" notes={[countOf(chain.calls, 'call')]}>
          {server ? <ServerLink server={server} tab="gateway" /> : 'Unknown'}
        </ChainLink>
      </ol>
      {chain.heldCalls.map(({ id, tool, status, decidedBy }) => (
        <p key={id}>
          <Link href={`/held-calls/${id}`} prefetch={false} className="link">
            A held call of <ServerText mono text={tool} />
          </Link>{' '}
          {decidedBy
            ? `was ${status === 'declined' ? 'declined' : 'approved'} by ${decidedBy}.`
            : 'has had no decision.'}
        </p>
      ))}
    </div>
  );
}
