'use client';

import type { ReactNode } from 'react';
import { useAction } from '@/components/api/hooks';
import { DraftForm } from '@/components/forms/draft-form';
import { useServer } from '@/components/servers/server-context';
import { useCapabilities } from '@/components/servers/use-capabilities';
import { useDraft, type Draft } from '@/components/forms/use-draft';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Textarea } from '@/components/ui/textarea';
import { BOUNDARY_QUESTIONS, OUTCOME_QUESTIONS, PRIVILEGE_QUESTIONS, riskTierOf } from '@/lib/inventory/worksheet';
import { keysOf, QUESTIONS, toAnswers, toWorksheet, yesOrNo, type Answers } from './answers';

const toOptions = (answers: string[]) => answers.map((value) => ({ value, label: value }));
const QUICK_ANSWERS = toOptions(['Us', 'Vendor', 'Not applicable']);
const YES_NO = toOptions(['Yes', 'No']);
const TIER_TONES = { low: 'success', medium: 'warning', high: 'danger' } as const;

function TrustBoundary({ draft }: { draft: Draft<Answers> }): ReactNode {
  const keys = keysOf(BOUNDARY_QUESTIONS);
  const unanswered = keys.filter((key) => !draft.values[key].trim());
  return (
    <Card
      flush
      title="Trust boundary"
      description={`Who controls each part? ${keys.length - unanswered.length} of ${keys.length} answered.`}
      actions={
        unanswered.length > 0 &&
        ['Us', 'Vendor'].map((answer) => (
          <Button key={answer} size="sm" onClick={() => unanswered.forEach((key) => draft.set(key, answer))}>
            Answer the rest “{answer}”
          </Button>
        ))
      }
    >
      <div className="divide-y">
        {keys.map((key) => (
          <div key={key} className="grid items-center gap-x-4 gap-y-1.5 px-4 py-2 md:grid-cols-[10rem_auto_1fr]">
            <label htmlFor={`boundary-${key}`} className="text-[13px] font-medium">
              {QUESTIONS[key]}
            </label>
            <SegmentedControl
              label={`Quick answer: ${QUESTIONS[key]}`}
              value={draft.values[key]}
              onValueChange={(answer) => draft.set(key, answer)}
              options={QUICK_ANSWERS}
            />
            <Input
              id={`boundary-${key}`}
              maxLength={500}
              placeholder="Or name the team or company"
              value={draft.values[key]}
              onChange={(event) => draft.set(key, event.target.value)}
            />
          </div>
        ))}
      </div>
    </Card>
  );
}

export function WorksheetTab(): ReactNode {
  const { server, revision, whyNot } = useServer();
  const save = useAction('PATCH /servers/{id}');
  const suggestions = {
    ...useCapabilities(revision.snapshot?.id).data?.suggestedOutcomes,
    ...Object.fromEntries(revision.provenOutcomes.map((key) => [key, true])),
  };
  const draft = useDraft(toAnswers(server.worksheet));
  const suggested = keysOf(OUTCOME_QUESTIONS).filter((key) => !draft.values[key] && suggestions[key] !== undefined);
  const answers = { ...draft.values, ...Object.fromEntries(suggested.map((key) => [key, yesOrNo(suggestions[key])])) };
  const worksheet = toWorksheet(answers);
  const tier = riskTierOf(worksheet.outcomes);
  const savedTier = riskTierOf(server.worksheet.outcomes);

  const written = (key: keyof Answers): ReactNode => (
    <Field key={key} label={QUESTIONS[key]}>
      <Textarea
        rows={2}
        maxLength={2000}
        value={answers[key]}
        onChange={(event) => draft.set(key, event.target.value)}
      />
    </Field>
  );

  return (
    <DraftForm
      noun="worksheet"
      draft={draft}
      describe={(key, value) => `${QUESTIONS[key]}: ${String(value) || 'no answer'}`}
      refusal={whyNot('servers:edit')}
      unsaved={suggested.length > 0}
      onSave={() => save.mutateAsync({ id: server.id, body: { worksheet, version: server.version } })}
    >
      <TrustBoundary draft={draft} />
      <Card
        title="Worst outcome"
        description={
          suggested.length > 0
            ? 'Suggested answers come from the Tools and Behaviour tabs. Check them: saving makes them yours.'
            : 'These four answers set the risk tier.'
        }
        actions={
          <Badge tone={tier ? TIER_TONES[tier] : 'neutral'}>
            {tier ? `Risk tier: ${tier}` : 'Answer all four for a risk tier'}
          </Badge>
        }
      >
        <div className="space-y-3">
          {keysOf(OUTCOME_QUESTIONS).map((key) => (
            <div key={key} className="flex flex-wrap items-center gap-x-4 gap-y-1">
              <span className="w-80 max-w-full text-[13px] font-medium">{QUESTIONS[key]}</span>
              <SegmentedControl
                label={QUESTIONS[key]}
                value={answers[key]}
                onValueChange={(answer) => draft.set(key, answer)}
                options={YES_NO}
              />
              {suggested.includes(key) && <Badge tone="info">Suggested</Badge>}
              {revision.provenOutcomes.includes(key) && (
                <Badge tone={answers[key] === 'No' ? 'danger' : 'neutral'}>
                  A test in the sandbox showed that it can
                </Badge>
              )}
            </div>
          ))}
          {server.riskTier && server.riskTier !== savedTier && (
            <p className="text-[13px] text-muted">
              A reviewer set the tier to {server.riskTier}. Changing these answers sets it anew.
            </p>
          )}
          {written('worstOutcome')}
        </div>
      </Card>
      <Card
        title="Least privilege"
        description="A reviewer reads these before pilot. Write “Not applicable” where a question does not fit."
      >
        <div className="grid gap-4 md:grid-cols-2">{keysOf(PRIVILEGE_QUESTIONS).map(written)}</div>
      </Card>
    </DraftForm>
  );
}
