'use client';

import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { ExportRowsButton } from '@/components/lists/export-button';
import { suiteLabel } from '@/components/lists/filters';
import { Loaded } from '@/components/ui/loaded';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { SearchInput } from '@/components/ui/search-input';
import type { RuleView } from '@/lib/findings/schemas';
import { RULE_COLUMNS } from '@/lib/sheets/catalogue-columns';
import { RuleBadges } from './rule-badges';

function groupOf({ suite, pattern }: RuleView): string {
  return pattern ? 'Your pattern rules' : suiteLabel(suite);
}

function searchText({ id, title, severity, why, example, remedy, cwe, owasp, pattern }: RuleView): string {
  return [id, title, severity, why, example, remedy, ...cwe, ...owasp, pattern?.expression].join(' ').toLowerCase();
}

function RuleRow({ rule }: { rule: RuleView }): ReactNode {
  return (
    <li>
      <Link
        href={`/rules/${rule.id}`}
        prefetch={false}
        className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-4 py-2.5 -outline-offset-2 hover:bg-subtle"
      >
        <span className="min-w-0 flex-1 basis-64 wrap-anywhere">
          <span className="block font-medium">{rule.title}</span>
          <span className="font-mono text-xs text-muted">{rule.id}</span>
        </span>
        <RuleBadges rule={rule} />
      </Link>
    </li>
  );
}

function RuleList({ rules }: { rules: RuleView[] }): ReactNode {
  const [q, setQ] = useQueryState('q', parseAsString.withDefault(''));
  const matches = rules.filter((rule) => searchText(rule).includes(q.trim().toLowerCase()));
  return (
    <>
      <div className="flex justify-between gap-2">
        <SearchInput label="Search rules" value={q} onChange={setQ} />
        <ExportRowsButton name="rules" columns={RULE_COLUMNS} rows={matches} />
      </div>
      {matches.length === 0 && (
        <EmptyState icon={SearchX} title="No rule matches" description="Try a word, a rule id or a CWE id." />
      )}
      {[...new Set(matches.map(groupOf))].map((group) => (
        <Card key={group} flush title={group}>
          <ul className="divide-y">
            {matches
              .filter((rule) => groupOf(rule) === group)
              .map((rule) => (
                <RuleRow key={rule.id} rule={rule} />
              ))}
          </ul>
        </Card>
      ))}
    </>
  );
}

export function RulesView(): ReactNode {
  return <Loaded query={useApi('GET /rules', {})}>{({ items }) => <RuleList rules={items} />}</Loaded>;
}
