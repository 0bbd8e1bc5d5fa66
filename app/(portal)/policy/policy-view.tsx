'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { Loaded } from '@/components/ui/loaded';
import { FieldChanges } from '@/components/trail/field-changes';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Time } from '@/components/ui/time';
import { can } from '@/lib/access/permissions';
import type { PolicyVersion } from '@/lib/policy/schemas';
import { policyChanges } from './policy-changes';
import { PolicyEditor } from './policy-editor';
import { PolicyFields } from './policy-fields';

const TAB = parseAsStringLiteral(['current', 'history']).withDefault('current');

function Byline({ version: { authorName, createdAt } }: { version: PolicyVersion }): ReactNode {
  return createdAt ? (
    <>
      Published by <bdi>{authorName}</bdi>, <Time value={createdAt} format="local" />
    </>
  ) : (
    'Built in'
  );
}

function History({ versions }: { versions: PolicyVersion[] }): ReactNode {
  return versions.map((version, index) => {
    const previous = versions[index + 1];
    return (
      <Card
        key={version.version}
        title={`Version ${version.version}`}
        description={<Byline version={version} />}
        actions={index === 0 && <Badge tone="success">In force</Badge>}
      >
        <div className="space-y-3">
          <p className="whitespace-pre-line wrap-anywhere">{version.note}</p>
          {previous && <FieldChanges changes={policyChanges(previous.policy, version.policy)} />}
        </div>
      </Card>
    );
  });
}

function Versions({ versions }: { versions: PolicyVersion[] }): ReactNode {
  const editable = can(useMe(), 'policy:edit');
  const [tab, setTab] = useQueryState('tab', TAB);
  const [current] = versions;
  if (!current) return null;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <SegmentedControl
          label="View"
          value={tab}
          onValueChange={setTab}
          options={[
            { value: 'current', label: 'In force' },
            { value: 'history', label: 'History' },
          ]}
        />
        <p className="text-[13px] text-muted">
          Version {current.version} · <Byline version={current} />
          {!editable && ' · Only an admin can change it'}
        </p>
      </div>
      {/* Hidden and not removed, so that a look at the history keeps the edits. */}
      <div hidden={tab !== 'current'} className="space-y-6">
        {editable ? <PolicyEditor current={current} /> : <PolicyFields policy={current.policy} onChange={() => {}} />}
      </div>
      {tab === 'history' && <History versions={versions} />}
    </>
  );
}

export function PolicyView(): ReactNode {
  return <Loaded query={useApi('GET /policies', {})}>{({ items }) => <Versions versions={items} />}</Loaded>;
}
