'use client';

import { Ellipsis } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { MembershipFields, membershipOf } from '@/components/gateway/membership-fields';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { DropdownMenu, DropdownMenuItem, DropdownMenuSeparator } from '@/components/ui/dropdown-menu';
import { FormDialog } from '@/components/ui/form-dialog';
import { countOf } from '@/components/ui/format';
import type { UserView } from '@/lib/access/schemas';
import { IssuedLink } from './issued-link';
import { RoleField } from './role-field';
import { usePasswordsOff } from './use-passwords-off';

interface DialogProps {
  person: UserView;
  onClose: () => void;
}

function OwnedServersWarning({ person }: { person: UserView }): ReactNode {
  return (
    person.servers > 0 && (
      <Callout tone="warning">They own {countOf(person.servers, 'server')}, which will need a new owner.</Callout>
    )
  );
}

function FollowsProviderWarning({ person }: { person: UserView }): ReactNode {
  return (
    person.singleSignOn && (
      <Callout tone="warning">Their next single sign-on sets this again from the group mappings.</Callout>
    )
  );
}

function RoleDialog({ person, onClose }: DialogProps): ReactNode {
  const change = useAction('PATCH /users/{id}');
  const isMe = useMe().id === person.id;
  const [role, setRole] = useState(person.role);
  async function submit(): Promise<void> {
    await change.mutateAsync({ id: person.id, body: { role } });
    if (isMe) window.location.assign('/');
    else toast.success(`${person.name} now has the ${role} role.`);
  }
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`Change the role of ${person.name}`}
      description="It applies at once, to their API tokens too."
      submitLabel="Change role"
      dirty={false}
      disabledReason={role === person.role && 'Choose another role.'}
      onSubmit={submit}
    >
      <RoleField value={role} onChange={setRole} />
      <FollowsProviderWarning person={person} />
      {role === 'viewer' && <OwnedServersWarning person={person} />}
      {isMe && role !== person.role && <Callout tone="warning">This is you. Only another admin can undo it.</Callout>}
    </FormDialog>
  );
}

function GroupsDialog({ person, onClose }: DialogProps): ReactNode {
  const change = useAction('PATCH /users/{id}');
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`Groups and tenant of ${person.name}`}
      description="The gateway applies a change within 5 seconds."
      submitLabel="Save"
      onSubmit={(form) =>
        change.mutateAsync({ id: person.id, body: membershipOf(form) }).then(() => toast.success('Saved.'))
      }
    >
      <MembershipFields of={person} />
      <FollowsProviderWarning person={person} />
    </FormDialog>
  );
}

function ResetDialog({ person, onClose }: DialogProps): ReactNode {
  const reset = useAction('POST /users/{id}/password-resets');
  if (reset.data) return <IssuedLink invitation={reset.data} onClose={onClose} />;
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`Reset the password of ${person.name}?`}
      description="Their password, sessions and tokens stop working now. You get a link with which they set a new password."
      danger
      submitLabel="Reset password"
      onSubmit={() => reset.mutateAsync({ id: person.id }).then(() => false)}
    />
  );
}

function SignOutDialog({ person, onClose }: DialogProps): ReactNode {
  const signOut = useAction('DELETE /users/{id}/sessions');
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`Sign ${person.name} out everywhere?`}
      description={`This ends ${countOf(person.sessions, 'session')} and revokes ${countOf(person.tokens + person.gatewayTokens, 'token')}. They can sign in again.`}
      danger
      submitLabel="Sign out everywhere"
      onSubmit={() => signOut.mutateAsync({ id: person.id }).then(() => toast.success(`${person.name} is signed out.`))}
    />
  );
}

function UnlinkDialog({ person, onClose }: DialogProps): ReactNode {
  const unlink = useAction('DELETE /users/{id}/identity');
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`Unlink ${person.name} from single sign-on?`}
      description={`Their sessions and tokens end. The next identity to sign in with ${person.email} as its verified address gets this account.`}
      danger
      submitLabel="Unlink"
      onSubmit={() => unlink.mutateAsync({ id: person.id }).then(() => toast.success(`${person.name} is unlinked.`))}
    />
  );
}

function AccessDialog({ person, onClose }: DialogProps): ReactNode {
  const change = useAction('PATCH /users/{id}');
  // Fixed on opening, since the list refreshes before the dialog closes.
  const [disabled] = useState(!person.disabled);
  const verb = disabled ? 'Disable' : 'Enable';
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`${verb} ${person.name}?`}
      description={
        disabled
          ? 'They are signed out, lose their tokens and upstream credentials, and cannot sign in. Their history stays.'
          : 'They can sign in again, in the role that they had.'
      }
      confirmName={disabled ? person.email : undefined}
      submitLabel={verb}
      onSubmit={() =>
        change.mutateAsync({ id: person.id, body: { disabled } }).then(() => toast.success(`${verb}d ${person.name}.`))
      }
    >
      {disabled && person.servers > 0 && <OwnedServersWarning person={person} />}
    </FormDialog>
  );
}

const DIALOGS = {
  role: RoleDialog,
  groups: GroupsDialog,
  reset: ResetDialog,
  signOut: SignOutDialog,
  unlink: UnlinkDialog,
  access: AccessDialog,
};

export function PersonActions({ person }: { person: UserView }): ReactNode {
  const isMe = useMe().id === person.id;
  const [open, setOpen] = useState<keyof typeof DIALOGS | null>(null);
  const OpenDialog = open && DIALOGS[open];
  const passwordsOff = usePasswordsOff();
  const whileDisabled = person.disabled && 'Enable the account first.';
  return (
    <>
      <DropdownMenu
        trigger={
          <Button variant="ghost" size="icon" aria-label={`Actions for ${person.name}`}>
            <Ellipsis aria-hidden />
          </Button>
        }
      >
        <DropdownMenuItem onSelect={() => setOpen('role')}>Change role</DropdownMenuItem>
        <DropdownMenuItem onSelect={() => setOpen('groups')}>Set groups and tenant</DropdownMenuItem>
        <DropdownMenuItem
          onSelect={() => setOpen('reset')}
          disabledReason={passwordsOff || (isMe ? 'Change your own on the Account page.' : whileDisabled)}
        >
          Reset password
        </DropdownMenuItem>
        <DropdownMenuItem
          onSelect={() => setOpen('signOut')}
          disabledReason={
            person.sessions + person.tokens + person.gatewayTokens === 0 && 'They have no session or token.'
          }
        >
          Sign out everywhere
        </DropdownMenuItem>
        {person.singleSignOn && (
          <DropdownMenuItem
            onSelect={() => setOpen('unlink')}
            disabledReason={isMe && 'Ask another admin to unlink you.'}
          >
            Unlink from single sign-on
          </DropdownMenuItem>
        )}
        <DropdownMenuSeparator />
        <DropdownMenuItem
          danger={!person.disabled}
          onSelect={() => setOpen('access')}
          disabledReason={isMe && 'Ask another admin to disable you.'}
        >
          {person.disabled ? 'Enable' : 'Disable'}
        </DropdownMenuItem>
      </DropdownMenu>
      {OpenDialog && <OpenDialog person={person} onClose={() => setOpen(null)} />}
    </>
  );
}
