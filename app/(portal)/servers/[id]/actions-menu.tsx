'use client';

import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useServer } from '@/components/servers/server-context';
import { STAGE_ACTION_LABELS, StageActionDialog, type StageAction } from '@/components/servers/stage-action-dialog';
import { Button } from '@/components/ui/button';
import { DropdownMenu, DropdownMenuItem } from '@/components/ui/dropdown-menu';
import { isAudited, isDeployed } from '@/lib/inventory/stages';

export function ActionsMenu(): ReactNode {
  const { server, whyNot } = useServer();
  const [action, setAction] = useState<StageAction | null>(null);
  if (whyNot('stages:decide')) return null;

  const { stage } = server;
  const already = `It is ${stage} already.`;
  const refusals: Record<StageAction, string | false> = {
    suspend: stage === 'suspended' ? already : !isAudited(stage) && `It is ${stage}.`,
    reinstate: (stage === 'intake' || isDeployed(stage)) && 'It is not suspended, rejected or retired.',
    'roll-back': !isDeployed(stage) && 'Only a deployed server can be rolled back.',
    adopt: stage !== 'intake' && 'Only a server in intake can be adopted.',
    reject: !isAudited(stage) && already,
    retire: stage === 'retired' && already,
  };
  return (
    <>
      <DropdownMenu
        trigger={
          <Button>
            Actions
            <ChevronDown aria-hidden />
          </Button>
        }
      >
        {(Object.keys(refusals) as StageAction[]).map((one) => (
          <DropdownMenuItem
            key={one}
            danger={one === 'reject' || one === 'retire'}
            disabledReason={refusals[one]}
            onSelect={() => setAction(one)}
          >
            {STAGE_ACTION_LABELS[one]}
          </DropdownMenuItem>
        ))}
      </DropdownMenu>
      {action && <StageActionDialog action={action} onClose={() => setAction(null)} />}
    </>
  );
}
