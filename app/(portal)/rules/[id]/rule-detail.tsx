'use client';

import Link from 'next/link';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { describeBounds } from '@/components/findings/describe-bounds';
import { RuleProse } from '@/components/findings/rule-prose';
import { Loaded } from '@/components/ui/loaded';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { PageHeader } from '@/components/ui/page-header';
import { can } from '@/lib/access/permissions';
import { CUSTOM_PATTERN_RULE, expressionText } from '@/lib/audit/model/custom-pattern';
import type { RuleView } from '@/lib/findings/schemas';
import { RuleBadges } from '../rule-badges';
import { OpenFindings } from './open-findings';

function severityInWords({ id, pattern, bounds, severity, defaultSeverity }: RuleView): string {
  if (id === CUSTOM_PATTERN_RULE) return 'Each pattern rule has its own.';
  if (pattern) return `Every finding is ${severity}.`;
  if (!bounds) return `Up to ${severity}. The policy does not change it.`;
  const guesses = bounds.min === 'critical' ? ' Findings of medium or low confidence stop at high.' : '';
  return `${describeBounds(bounds)}, by policy. Without it, up to ${defaultSeverity}.${guesses}`;
}

function Rule({ rule }: { rule: RuleView }): ReactNode {
  const editable = can(useMe(), 'policy:edit') && !rule.removed;
  const prose = (text: string): ReactNode => text && <RuleProse text={text} />;
  const items = [
    { label: 'Why it matters', value: prose(rule.why) },
    { label: 'Pattern', value: rule.pattern && <ServerText mono text={expressionText(rule.pattern)} /> },
    { label: 'Example', value: prose(rule.example) },
    { label: 'Remedy', value: prose(rule.remedy) },
    { label: 'Severity', value: severityInWords(rule) },
    { label: 'CWE', value: rule.cwe.join(', ') },
    { label: 'OWASP MCP Top 10', value: rule.owasp.join(', ') },
  ];
  return (
    <>
      <PageHeader
        title={rule.title}
        description={<span className="font-mono text-xs">{rule.id}</span>}
        breadcrumb={[{ label: 'Rules', href: '/rules' }]}
        badges={<RuleBadges rule={rule} />}
        actions={
          editable && (
            <Button asChild>
              <Link href="/policy">Change in the policy</Link>
            </Button>
          )
        }
      />
      {rule.removed && <Callout>The policy no longer has this rule. It is shown as it was last published.</Callout>}
      <Card>
        <DescriptionList items={items.filter(({ value }) => value)} />
      </Card>
      <OpenFindings rule={rule.id} />
    </>
  );
}

export function RuleDetail({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useApi('GET /rules', {})}>
      {({ items }) => <Rule rule={items.find((rule) => rule.id === id) ?? notFound()} />}
    </Loaded>
  );
}
