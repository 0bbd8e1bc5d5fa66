import type { ReactNode } from 'react';
import { audienceText } from '@/components/gateway/audience-text';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import { Time } from '@/components/ui/time';
import type { ApprovalSummary } from '@/lib/approvals/schemas';
import { STAGE_LABELS } from '@/lib/inventory/stages';

export function ApprovalMarks({ approval }: { approval: ApprovalSummary }): ReactNode {
  return (
    <>
      {approval.expired && <Badge tone={approval.current ? 'danger' : 'neutral'}>Expired</Badge>}
      {approval.provisional && <Badge tone="info">Provisional</Badge>}
      {approval.teamOfOne && <Badge tone="warning">Team of one</Badge>}
    </>
  );
}

export function ApprovalFacts({ approval }: { approval: ApprovalSummary }): ReactNode {
  const { allowedTools, note } = approval;
  return (
    <DescriptionList
      items={[
        { label: 'Stage', value: STAGE_LABELS[approval.stage] },
        { label: 'Approved by', value: approval.approvers.map(({ name }) => name).join(', ') },
        {
          label: 'Granted',
          value: (
            <>
              <Time value={approval.createdAt} format="date" />, under policy version {approval.policyVersion}
            </>
          ),
        },
        { label: approval.expired ? 'Expired' : 'Expires', value: <Time value={approval.expiresAt} format="date" /> },
        { label: 'Audience', value: approval.audience },
        { label: 'Let in', value: audienceText(approval.admits) },
        {
          label: 'Allowed tools',
          value: allowedTools.length > 0 ? <ServerText mono text={allowedTools.join(', ')} limit={240} /> : 'None',
        },
        {
          label: `Revision ${approval.revision.number}`,
          value: <ServerText mono text={approval.revision.target} limit={200} />,
        },
        { label: 'Snapshot', value: <Digest value={approval.snapshotDigest} /> },
        ...(note ? [{ label: 'Note', value: <ServerText text={note} /> }] : []),
      ]}
    />
  );
}
