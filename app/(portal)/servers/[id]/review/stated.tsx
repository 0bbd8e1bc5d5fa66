'use client';

import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { DescriptionList } from '@/components/ui/description-list';
import type { Decision } from '@/lib/approvals/schemas';
import { isHosted } from '@/lib/inventory/kinds';
import { BOUNDARY_QUESTIONS, OUTCOME_QUESTIONS, PRIVILEGE_QUESTIONS } from '@/lib/inventory/worksheet';
import { keysOf, yesOrNo } from '../worksheet/answers';

type Answers = Decision['answers'];
type Statement = [question: string, answer: string | undefined];

export function StatedList({ items, className }: { items: Statement[]; className?: string }): ReactNode {
  return (
    <DescriptionList
      className={cn(
        'max-sm:grid-cols-1 max-sm:gap-y-0 max-sm:[&>dd+dt]:mt-2.5 sm:gap-y-1.5 sm:grid-cols-[minmax(0,1fr)_minmax(0,1fr)]',
        className,
      )}
      items={items.map(([label, answer]) => ({
        label: <ServerText text={label} className="block" />,
        value: answer && <ServerText text={answer} className="block" />,
      }))}
    />
  );
}

export function leastPrivilegeOf({ worksheet, scopes, identities }: Answers, kind: string): Statement[] {
  return [
    ['Scopes', scopes.join(', ') || 'None'],
    ['Identities', identities.map(({ name, owner }) => `${name} (${owner || 'no owner'})`).join(', ') || 'None'],
    ...keysOf(PRIVILEGE_QUESTIONS)
      .filter((key) => key !== 'processOwner' || !isHosted(kind))
      .map((key): Statement => [PRIVILEGE_QUESTIONS[key], worksheet.privilege[key]]),
  ];
}

/** Thirteen answers usually name two or three parties, so they read best by party. */
function boundaryOf({ worksheet: { boundary } }: Answers): Statement[] {
  const parties = new Set(keysOf(BOUNDARY_QUESTIONS).map((key) => boundary[key] ?? ''));
  return [...parties].map((party) => [
    party ? `Controlled by: ${party}` : 'Controller not named',
    keysOf(BOUNDARY_QUESTIONS)
      .filter((key) => (boundary[key] ?? '') === party)
      .map((key) => BOUNDARY_QUESTIONS[key])
      .join(', '),
  ]);
}

/** The worksheet and the record, as the table read them. */
export function Stated({ decision: { answers, rows, kind: step } }: { decision: Decision }): ReactNode {
  const { kind } = useServer().revision;
  const { worksheet } = answers;
  const hosting: Statement[] = [
    ['Who deploys it', answers.deployedBy],
    ['How changes are announced', answers.changeNotice],
  ];
  const items: Statement[] = [
    ['The worst that could happen', worksheet.worstOutcome],
    ...keysOf(OUTCOME_QUESTIONS).map((key): Statement => [OUTCOME_QUESTIONS[key], yesOrNo(worksheet.outcomes[key])]),
    ...boundaryOf(answers),
    ['Declared destinations', answers.destinations.join(', ') || 'None'],
    ...(isHosted(kind) ? hosting : []),
    ['Rollback steps', answers.rollbackSteps],
    ['Incident contact', answers.incidentContact],
  ];
  const firstAsked = step === 'promotion' && rows.some(({ id, status }) => id === 'worst-outcome' && status === 'met');
  return (
    <Card>
      <Disclosure defaultOpen={firstAsked} summary={<h2 className="text-sm font-semibold">What the owner states</h2>}>
        <StatedList items={items} />
        <Disclosure summary="Least privilege">
          <StatedList items={leastPrivilegeOf(answers, kind)} />
        </Disclosure>
      </Disclosure>
    </Card>
  );
}
