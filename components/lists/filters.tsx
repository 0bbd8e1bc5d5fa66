'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { SEVERITY_LOOKS } from '@/components/status/severity-badge';
import { Button } from '@/components/ui/button';
import { FacetFilter } from '@/components/ui/facet-filter';
import { Input } from '@/components/ui/input';
import { SUITES, type Suite } from '@/lib/audit/model/rule';
import { SEVERITIES, type Severity } from '@/lib/audit/model/severity';
import { STAGE_CHOICES, STAGE_LABELS, STAGES, type StageChoice } from '@/lib/inventory/stages';

interface FilterProps<Value> {
  selected: Value[];
  onChange: (selected: Value[]) => void;
  counts?: Record<string, number>;
}

export function suiteLabel(suite: Suite): string {
  return suite === 'a2a' ? 'A2A' : suite.charAt(0).toUpperCase() + suite.slice(1);
}

interface ChoiceFilterProps<Value>
  extends FilterProps<Value>, Pick<ComponentProps<typeof FacetFilter>, 'label' | 'source'> {
  values: readonly Value[];
  labelOf: (value: Value) => string;
}

export function ChoiceFilter<Value extends string>({
  values,
  labelOf,
  counts,
  ...filter
}: ChoiceFilterProps<Value>): ReactNode {
  const options = values.map((value) => ({ value, label: labelOf(value), count: counts && (counts[value] ?? 0) }));
  return <FacetFilter {...filter} options={options} />;
}

export function StageFilter(props: FilterProps<StageChoice>): ReactNode {
  const labels = { ...STAGE_LABELS, listed: 'Intake, in a registry' };
  const offered = props.selected.includes('listed') || props.counts?.listed ? STAGE_CHOICES : STAGES;
  return <ChoiceFilter<StageChoice> {...props} label="Stage" values={offered} labelOf={(stage) => labels[stage]} />;
}

export function SeverityFilter(props: FilterProps<Severity>): ReactNode {
  return <ChoiceFilter {...props} label="Severity" values={SEVERITIES} labelOf={(key) => SEVERITY_LOOKS[key].label} />;
}

export function SuiteFilter(props: FilterProps<Suite>): ReactNode {
  return <ChoiceFilter {...props} label="Suite" values={SUITES} labelOf={suiteLabel} />;
}

export function OwnerFilter(props: FilterProps<string>): ReactNode {
  const query = useApi('GET /owners', {});
  const owners = query.data?.items ?? [];
  const names = new Map([['none', 'No owner'], ...owners.map(({ id, name }) => [id, name] as const)]);
  return (
    <ChoiceFilter
      {...props}
      label="Owner"
      source={query}
      values={[...new Set([...names.keys(), ...props.selected])]}
      labelOf={(id) => names.get(id) ?? (query.data ? 'Former owner' : '…')}
    />
  );
}

/** A fleet is too long to list, so the API searches it. */
export function ServerFilter({ selected, onChange }: FilterProps<string>): ReactNode {
  const [q, setQ] = useState('');
  const search = useApi('GET /servers', { query: { q, limit: 20 } }, { placeholderData: keepPreviousData });
  const matches = search.data;
  const chosen = useApi(
    'GET /servers',
    { query: { serverId: selected, limit: 200 } },
    { enabled: selected.length > 0, placeholderData: keepPreviousData },
  ).data;
  const names = new Map([...(matches?.items ?? []), ...(chosen?.items ?? [])].map(({ id, name }) => [id, name]));
  const ids = new Set([...(matches?.items.map(({ id }) => id) ?? []), ...selected]);
  return (
    <FacetFilter
      label="Server"
      source={search}
      options={[...ids].map((id) => ({ value: id, label: names.get(id) ?? '…' }))}
      selected={selected}
      onChange={onChange}
      header={
        <Input
          type="search"
          aria-label="Find a server"
          placeholder={`Find a server${matches?.nextCursor ? ` among ${matches.total}` : ''}`}
          maxLength={200}
          value={q}
          onChange={(event) => setQ(event.target.value)}
        />
      }
    />
  );
}

export function ToggleFilter({
  label,
  on,
  onChange,
}: {
  label: string;
  on: boolean;
  onChange: (on: boolean) => void;
}): ReactNode {
  return (
    <Button
      aria-pressed={on}
      onClick={() => onChange(!on)}
      className={on ? 'border-accent bg-accent-soft text-accent' : 'border-dashed shadow-none'}
    >
      {label}
    </Button>
  );
}

export function ResetFilters({ onReset }: { onReset: () => void }): ReactNode {
  return (
    <Button variant="ghost" onClick={onReset}>
      <X aria-hidden />
      Reset
    </Button>
  );
}
