'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { Switch } from '@/components/ui/switch';
import { DEPLOYED_STAGES, STAGE_LABELS } from '@/lib/inventory/stages';
import { ROW_IDS, ROWS } from '@/lib/policy/rows';
import type { Policy } from '@/lib/policy/schemas';
import { AutoSuspendCard } from './auto-suspend-card';
import { OverridesCard } from './overrides-card';
import { PatternsCard } from './patterns-card';
import { PERIOD_GROUPS } from './periods';
import { rowStageLabel } from './policy-changes';
import { ApproverSelect, Line, PeriodInput, StageSelect } from './policy-controls';
import { SeveritiesCard } from './severities-card';

export function PolicyFields({ policy, onChange }: { policy: Policy; onChange: (policy: Policy) => void }): ReactNode {
  return (
    <>
      <Card
        flush
        title="Release criteria"
        description="The rows of the decision table. Each applies from its stage onwards."
      >
        <div className="divide-y">
          {ROW_IDS.map((row) => {
            const { title, fixed, signOff, from: usual } = ROWS[row];
            const from = policy.rows[row] ?? usual;
            const note = [
              fixed && 'Cannot be moved or waived',
              signOff && 'Needs a reviewer’s sign-off',
              from !== usual && `Default: ${rowStageLabel(usual).toLowerCase()}`,
            ]
              .filter(Boolean)
              .join(' · ');
            const control = (id: string): ReactNode => (
              <StageSelect
                id={id}
                value={from}
                onChange={(next) => onChange({ ...policy, rows: { ...policy.rows, [row]: next } })}
              />
            );
            return (
              <Line
                key={row}
                label={title}
                note={note}
                text={rowStageLabel(from)}
                control={fixed ? undefined : control}
              />
            );
          })}
        </div>
      </Card>
      <div className="grid gap-6 md:grid-cols-2">
        <Card flush title="Approvers" description="How many different reviewers must agree.">
          <div className="divide-y">
            {DEPLOYED_STAGES.map((stage) => (
              <Line
                key={stage}
                label={STAGE_LABELS[stage]}
                text={countOf(policy.approvers[stage], 'approver')}
                control={(id) => (
                  <ApproverSelect
                    id={id}
                    value={policy.approvers[stage]}
                    onChange={(count) => onChange({ ...policy, approvers: { ...policy.approvers, [stage]: count } })}
                  />
                )}
              />
            ))}
          </div>
        </Card>
        {PERIOD_GROUPS.map(({ title, description, periods }) => (
          <Card key={title} flush title={title} description={description}>
            <div className="divide-y">
              {periods.map((period) => (
                <Line
                  key={period.label}
                  label={period.label}
                  text={countOf(period.read(policy), period.unit)}
                  control={(id) => (
                    <PeriodInput
                      id={id}
                      period={period}
                      value={period.read(policy)}
                      onChange={(value) => onChange(period.write(policy, value))}
                    />
                  )}
                />
              ))}
            </div>
          </Card>
        ))}
      </div>
      <Card flush title="Outside sources" description="OSV, Sigstore, source repositories, GitHub and Scorecard.">
        <Line
          label="Require an answer from each"
          note="An audit is then incomplete while one cannot be reached. Otherwise it is named as unknown, and evidence can stand in."
          text={policy.requireOutside ? 'Required' : 'Not required'}
          control={(id) => (
            <Switch
              id={id}
              checked={policy.requireOutside}
              onCheckedChange={(requireOutside) => onChange({ ...policy, requireOutside })}
            />
          )}
        />
      </Card>
      <AutoSuspendCard policy={policy} onChange={onChange} />
      <OverridesCard policy={policy} onChange={onChange} />
      <PatternsCard policy={policy} onChange={onChange} />
      <SeveritiesCard policy={policy} onChange={onChange} />
    </>
  );
}
