import type { ReactNode } from 'react';
import { ShownOnce } from '@/components/tokens/shown-once';
import { Time } from '@/components/ui/time';
import type { IssuedInvitation } from '@/lib/access/schemas';

export function IssuedLink({ invitation, onClose }: { invitation: IssuedInvitation; onClose: () => void }): ReactNode {
  return (
    <ShownOnce
      title={`Send this link to ${invitation.email}`}
      description={
        <>
          Gatehouse sends no mail, so pass it on privately. It works once, until{' '}
          <Time value={invitation.expiresAt} format="local" />.
        </>
      }
      label={invitation.kind === 'reset' ? 'Reset link' : 'Invitation link'}
      secret={invitation.link}
      onClose={onClose}
    />
  );
}
