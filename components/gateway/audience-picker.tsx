'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { useDeferredValue, useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';
import type { Admits } from '@/lib/gateway/callers/audience';
import type { Ref } from '@/lib/platform/fields';

const KINDS = { groups: 'Group', people: 'Person', workloads: 'Workload' } as const;
type Kind = keyof typeof KINDS;
type Member = Ref & { kind: Kind };

interface AudiencePickerProps {
  serverId: string;
  value: Admits;
  /** Of the people and workloads that it starts with. */
  names: Ref[];
  onChange: (value: Admits) => void;
}

function MemberButton({ member, adds, onClick }: { member: Member; adds?: boolean; onClick: () => void }): ReactNode {
  const label = `${adds ? 'Add' : 'Remove'} ${KINDS[member.kind].toLowerCase()} ${member.name}`;
  return (
    <Button
      size="sm"
      variant={adds ? 'ghost' : 'secondary'}
      className="max-w-full"
      aria-label={label}
      onClick={onClick}
    >
      {adds && <Plus aria-hidden />}
      <span className="text-muted">{KINDS[member.kind]}</span>
      <bdi className="truncate">{member.name}</bdi>
      {!adds && <X aria-hidden />}
    </Button>
  );
}

export function AudiencePicker({ serverId, value, names, onChange }: AudiencePickerProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [known, setKnown] = useState(names);
  const q = useDeferredValue(typed.trim().toLowerCase());
  const directory = useApi('GET /callers', { query: { q } }, { placeholderData: keepPreviousData });
  const shared = useApi('GET /servers/{id}/gateway', { id: serverId }).data?.credentials.shared;

  const chosen = (Object.keys(KINDS) as Kind[]).flatMap((kind) =>
    value[kind].map((id) => ({ kind, id, name: known.find((one) => one.id === id)?.name ?? id })),
  );
  const { groups = [], people = [], workloads = [] } = directory.data ?? {};
  const offered = [
    ...people.map(({ id, name, email }): Member => ({ kind: 'people', id, name: `${name} (${email})` })),
    ...workloads.map((workload): Member => ({ kind: 'workloads', ...workload })),
    // What was typed can be a group that has no members yet.
    ...[...new Set([...groups, q])].filter(Boolean).map((name): Member => ({ kind: 'groups', id: name, name })),
  ].filter(({ kind, id }) => !value[kind].includes(id));

  function add(member: Member): void {
    setKnown([...known, member]);
    setTyped('');
    onChange({ ...value, [member.kind]: [...value[member.kind], member.id] });
  }
  const remove = ({ kind, id }: Member): void =>
    onChange({ ...value, [kind]: value[kind].filter((one) => one !== id) });

  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="mb-1.5 text-[13px] font-medium">Whom the gateway lets in</legend>
      <Checkbox
        label="Everyone with a gateway token"
        hint="Otherwise the owner, and those chosen here."
        checked={value.everyone}
        onCheckedChange={(everyone) => onChange({ ...value, everyone })}
      />
      {!value.everyone && (
        <>
          <div className="flex flex-wrap gap-1.5 empty:hidden">
            {chosen.map((member) => (
              <MemberButton key={member.kind + member.id} member={member} onClick={() => remove(member)} />
            ))}
          </div>
          <Input
            aria-label="Find a group, person or workload"
            placeholder="Find a group, person or workload"
            maxLength={200}
            autoComplete="off"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            // Enter here must not send the approval.
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
          {directory.error && <Callout tone="danger">{directory.error.message}</Callout>}
          <div className="flex max-h-28 flex-wrap gap-1 overflow-y-auto">
            {offered.map((member) => (
              <MemberButton adds key={member.kind + member.id} member={member} onClick={() => add(member)} />
            ))}
          </div>
        </>
      )}
      {shared && (
        <Callout tone="warning">
          All of them can act with the shared credential that {shared.connectedByName} set for this server.
        </Callout>
      )}
    </fieldset>
  );
}
