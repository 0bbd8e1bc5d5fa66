'use client';

import type { ReactNode } from 'react';
import type { Reply } from '@/components/api/client';
import {
  ChoiceFilter,
  OwnerFilter,
  ResetFilters,
  ServerFilter,
  SeverityFilter,
  StageFilter,
  SuiteFilter,
  ToggleFilter,
} from '@/components/lists/filters';
import { SortSelect } from '@/components/lists/sort-select';
import { FINDING_STATUS_LOOKS } from '@/components/status/finding-status-badge';
import { SearchInput } from '@/components/ui/search-input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { FINDING_STATUSES } from '@/lib/findings/lifecycle';
import { isNarrowed, NO_FINDING_FILTERS, type FindingParams } from './finding-params';

const SORTS: Record<FindingParams['sort'], string> = {
  severity: 'Most severe first',
  due: 'Due soonest',
  '-opened': 'Newest first',
  opened: 'Oldest first',
};
const REVISIONS = [
  { value: 'live', label: 'Live' },
  { value: 'candidate', label: 'Candidate' },
  { value: 'any', label: 'Any revision' },
] as const;

interface FindingToolbarProps {
  params: FindingParams;
  facets: Reply<'GET /findings'>['facets'] | undefined;
  onChange: (change: Partial<FindingParams>) => void;
  oneServer: boolean;
  oneRevision: boolean;
  actions: ReactNode;
}

export function FindingToolbar({
  params,
  facets,
  onChange,
  oneServer,
  oneRevision,
  actions,
}: FindingToolbarProps): ReactNode {
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput label="Search findings" value={params.q} onChange={(q) => onChange({ q })} />
        {!oneRevision && (
          <SegmentedControl
            label="Revision"
            options={REVISIONS}
            value={params.revision}
            onValueChange={(revision) => onChange({ revision })}
          />
        )}
        <SortSelect labels={SORTS} value={params.sort} onChange={(sort) => onChange({ sort })} />
        {actions}
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <ChoiceFilter
          label="Status"
          values={FINDING_STATUSES}
          labelOf={(status) => FINDING_STATUS_LOOKS[status].label}
          counts={facets?.status}
          selected={params.status}
          onChange={(status) => onChange({ status })}
        />
        <SeverityFilter
          counts={facets?.severity}
          selected={params.severity}
          onChange={(severity) => onChange({ severity })}
        />
        <SuiteFilter counts={facets?.suite} selected={params.suite} onChange={(suite) => onChange({ suite })} />
        {params.rule.length > 0 && (
          <ChoiceFilter
            label="Rule"
            values={params.rule}
            labelOf={String}
            selected={params.rule}
            onChange={(rule) => onChange({ rule })}
          />
        )}
        {!oneServer && (
          <>
            <StageFilter selected={params.stage} onChange={(stage) => onChange({ stage })} />
            <OwnerFilter selected={params.ownerId} onChange={(ownerId) => onChange({ ownerId })} />
            <ServerFilter selected={params.serverId} onChange={(serverId) => onChange({ serverId })} />
          </>
        )}
        <ToggleFilter
          label="Overdue"
          on={params.overdue === true}
          onChange={(on) => onChange({ overdue: on || null })}
        />
        {isNarrowed(params) && <ResetFilters onReset={() => onChange(NO_FINDING_FILTERS)} />}
      </div>
    </div>
  );
}
