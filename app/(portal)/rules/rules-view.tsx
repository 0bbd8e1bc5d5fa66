'use client';

import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import { useEffect, useRef, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Loaded } from '@/components/shell/loaded';
import { SeverityBadge } from '@/components/status/severity-badge';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { EmptyState } from '@/components/ui/empty-state';
import { SearchInput } from '@/components/ui/search-input';
import type { RuleView } from '@/lib/findings/schemas';

/** Rule docs mark code with backticks. */
function withCode(text: string): ReactNode {
  return text.split('`').map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-subtle px-1 font-mono text-xs">
        {part}
      </code>
    ),
  );
}

function RuleCard({ rule }: { rule: RuleView }): ReactNode {
  const article = useRef<HTMLElement>(null);
  // The browser looked for the fragment before the rules had loaded.
  useEffect(() => {
    if (window.location.hash !== `#${rule.id}`) return;
    article.current?.scrollIntoView();
    article.current?.focus({ preventScroll: true });
  }, [rule.id]);
  const references = (
    <span className="flex flex-wrap items-center gap-1.5">
      {rule.cwe.map((id) => (
        <Badge key={id}>{id}</Badge>
      ))}
      {rule.owasp.map((id) => (
        <Badge key={id}>OWASP {id}</Badge>
      ))}
    </span>
  );
  return (
    <article
      ref={article}
      id={rule.id}
      tabIndex={-1}
      className="scroll-mt-16 rounded-lg outline-accent focus:outline-2"
    >
      <Card
        title={rule.title}
        description={
          <a href={`#${rule.id}`} className="font-mono text-xs hover:underline">
            {rule.id}
          </a>
        }
        actions={
          <>
            <span className="text-xs text-muted">Up to</span>
            <SeverityBadge severity={rule.severity} />
            <Link href={`/findings?rule=${rule.id}`} prefetch={false} className="link ml-2 text-[13px]">
              See findings
            </Link>
          </>
        }
      >
        <DescriptionList
          items={[
            { label: 'Why it matters', value: withCode(rule.why) },
            { label: 'Example', value: withCode(rule.example) },
            { label: 'Remedy', value: withCode(rule.remedy) },
            { label: 'References', value: rule.cwe.length + rule.owasp.length > 0 ? references : null },
          ]}
        />
      </Card>
    </article>
  );
}

function RuleList({ rules }: { rules: RuleView[] }): ReactNode {
  const [q, setQ] = useQueryState('q', parseAsString.withDefault(''));
  const matches = rules.filter((rule) => Object.values(rule).join(' ').toLowerCase().includes(q.trim().toLowerCase()));
  return (
    <>
      <SearchInput label="Search rules" value={q} onChange={setQ} />
      {matches.length === 0 && (
        <EmptyState icon={SearchX} title="No rule matches" description="Try a word, a rule id or a CWE id." />
      )}
      {[...new Set(matches.map(({ suite }) => suite))].map((suite) => (
        <section key={suite} className="space-y-3">
          <h2 className="text-base font-semibold capitalize">{suite}</h2>
          {matches
            .filter((rule) => rule.suite === suite)
            .map((rule) => (
              <RuleCard key={rule.id} rule={rule} />
            ))}
        </section>
      ))}
    </>
  );
}

export function RulesView(): ReactNode {
  return (
    <Loaded query={useApi('GET /rules', {}, { staleTime: Infinity })}>
      {({ items }) => <RuleList rules={items} />}
    </Loaded>
  );
}
