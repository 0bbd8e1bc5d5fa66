'use client';

import { ArrowUp, Plus, Trash2, X } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FacetFilter } from '@/components/ui/facet-filter';
import { Select } from '@/components/ui/select';
import { KIND_LABELS, SERVER_KINDS } from '@/lib/inventory/kinds';
import { DEPLOYED_STAGES, isDeployed, stageName } from '@/lib/inventory/stages';
import { RISK_TIERS } from '@/lib/inventory/worksheet';
import { ROW_IDS, ROWS, type RowId } from '@/lib/policy/rows';
import type { Policy } from '@/lib/policy/schemas';
import { describeOverride, type Override, type RowStage } from './policy-changes';
import { ApproverSelect, Editable, Line, StageSelect } from './policy-controls';

const KINDS = SERVER_KINDS.map((kind) => ({ value: kind, label: KIND_LABELS[kind] }));
const TIERS = RISK_TIERS.map((tier) => ({ value: tier, label: `${tier} risk` }));

function withEntry<Entries extends object>(entries: Entries, key: keyof Entries, value: unknown): Entries {
  return Object.fromEntries(
    Object.entries({ ...entries, [key]: value }).filter(([, each]) => each !== undefined),
  ) as Entries;
}

function Remove({ what, onClick }: { what: string; onClick: () => void }): ReactNode {
  return (
    <Button variant="ghost" size="icon" aria-label={`Remove: ${what}`} onClick={onClick}>
      <X aria-hidden />
    </Button>
  );
}

function Effects({
  policy,
  override,
  onChange,
}: {
  policy: Policy;
  override: Override;
  onChange: (override: Override) => void;
}): ReactNode {
  const { rows, approvers } = override;
  const setRow = (row: RowId, from?: RowStage): void => onChange({ ...override, rows: withEntry(rows, row, from) });
  const setApprovers = (stage: keyof typeof approvers, count?: number): void =>
    onChange({ ...override, approvers: withEntry(approvers, stage, count) });
  function add(choice: string): void {
    const row = choice as RowId;
    if (isDeployed(choice)) setApprovers(choice, policy.approvers[choice]);
    else setRow(row, policy.rows[row] ?? ROWS[row].from);
  }
  return (
    <>
      {ROW_IDS.map((row) => {
        const from = rows[row];
        return (
          from && (
            <Line
              key={row}
              label={ROWS[row].title}
              text={from}
              control={(id) => (
                <>
                  <StageSelect id={id} value={from} onChange={(next) => setRow(row, next)} />
                  <Remove what={ROWS[row].title} onClick={() => setRow(row)} />
                </>
              )}
            />
          )
        );
      })}
      {DEPLOYED_STAGES.map((stage) => {
        const [count, label] = [approvers[stage], `Approvers for ${stageName(stage)}`];
        return (
          count && (
            <Line
              key={stage}
              label={label}
              text={String(count)}
              control={(id) => (
                <>
                  <ApproverSelect id={id} value={count} onChange={(next) => setApprovers(stage, next)} />
                  <Remove what={label} onClick={() => setApprovers(stage)} />
                </>
              )}
            />
          )
        );
      })}
      <Select
        aria-label="Add a difference"
        className="mx-4 mt-1.5 max-w-64"
        value=""
        onChange={(event) => add(event.target.value)}
      >
        <option value="" disabled>
          Add a difference…
        </option>
        <optgroup label="Criteria">
          {ROW_IDS.filter((row) => !ROWS[row].fixed && !rows[row]).map((row) => (
            <option key={row} value={row}>
              {ROWS[row].title}
            </option>
          ))}
        </optgroup>
        <optgroup label="Approvers">
          {DEPLOYED_STAGES.filter((stage) => !approvers[stage]).map((stage) => (
            <option key={stage} value={stage}>
              Approvers for {stageName(stage)}
            </option>
          ))}
        </optgroup>
      </Select>
    </>
  );
}

export function OverridesCard({ policy, onChange }: { policy: Policy; onChange: (policy: Policy) => void }): ReactNode {
  const editable = use(Editable);
  const { overrides } = policy;
  const set = (next: Override[]): void => onChange({ ...policy, overrides: next });
  return (
    <Card
      flush
      title="Overrides"
      description="Stricter or looser terms for some kinds of server or risk tiers. Where two disagree, the later one wins. A server with no tier counts as high risk."
      actions={
        editable && (
          <Button onClick={() => set([...overrides, { kinds: [], tiers: [], rows: {}, approvers: {} }])}>
            <Plus aria-hidden />
            Add override
          </Button>
        )
      }
    >
      <div className="divide-y text-[13px]">
        {overrides.length === 0 && <p className="p-4 text-muted">None. Every server is held to the same terms.</p>}
        {overrides.map((override, index) => {
          if (!editable)
            return (
              <p key={index} className="px-4 py-3">
                {index + 1}. {describeOverride(override)}
              </p>
            );
          const replace = (next: Override): void => set(overrides.with(index, next));
          const others = overrides.toSpliced(index, 1);
          return (
            <div key={index} role="group" aria-label={`Override ${index + 1}`} className="py-3">
              <div className="flex flex-wrap items-center gap-2 px-4 pb-2">
                <span className="font-medium">Override {index + 1} applies to</span>
                <FacetFilter
                  label={override.kinds.length > 0 ? 'Kind' : 'Any kind'}
                  options={KINDS}
                  selected={override.kinds}
                  onChange={(kinds) => replace({ ...override, kinds })}
                />
                <FacetFilter
                  label={override.tiers.length > 0 ? 'Tier' : 'Any tier'}
                  options={TIERS}
                  selected={override.tiers}
                  onChange={(tiers) => replace({ ...override, tiers })}
                />
                <span className="ml-auto flex">
                  {index > 0 && (
                    <Button
                      variant="ghost"
                      size="icon"
                      aria-label="Move up"
                      onClick={() => set(others.toSpliced(index - 1, 0, override))}
                    >
                      <ArrowUp aria-hidden />
                    </Button>
                  )}
                  <Button variant="ghost" size="icon" aria-label="Remove override" onClick={() => set(others)}>
                    <Trash2 aria-hidden />
                  </Button>
                </span>
              </div>
              <Effects policy={policy} override={override} onChange={replace} />
            </div>
          );
        })}
      </div>
    </Card>
  );
}
