'use client';

import { useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Pending } from '@/components/ui/pending';
import { useServer } from '@/components/servers/server-context';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Select } from '@/components/ui/select';
import { Time } from '@/components/ui/time';
import { CONTROLS } from '@/lib/gateway/controls';
import { rulesOfTool, type GatewayRules, type RulesView } from '@/lib/gateway/rules/schemas';
import { GeneralRulesDialog } from './general-rules-dialog';
import { describeTool, FEATURE_LABELS, LIMIT_KEYS, LIMIT_LABELS } from './rule-words';
import { ToolRulesDialog } from './tool-rules-dialog';

const DONE = { block: 'withheld', flag: 'flagged', hold: 'Held for a person', deny: 'Denied' };

function summaryOf({
  limits,
  results,
  readThenSend,
  clientFeatures,
}: GatewayRules): { label: string; value: string }[] {
  const set = LIMIT_KEYS.flatMap((key) =>
    limits[key] === null ? [] : `${limits[key].toLocaleString('en')} ${LIMIT_LABELS[key].toLowerCase()}`,
  );
  return [
    {
      label: 'Limits for each caller',
      value: set.join(', ').replaceAll('a window', `${limits.windowMinutes} minutes`) || 'None',
    },
    {
      label: 'Results',
      value: `Injected instructions are ${DONE[results.instructions]}, and secrets are ${DONE[results.secrets]}`,
    },
    {
      label: 'Sending after a read',
      value: `${DONE[readThenSend.action]}, within ${readThenSend.windowMinutes} minutes`,
    },
    {
      label: 'The server may',
      value: clientFeatures.map((one) => FEATURE_LABELS[one]).join('; ') || 'Ask the client for nothing',
    },
  ];
}

function Rules({ view }: { view: RulesView }): ReactNode {
  const { rules, tools, refusal, version, authorName, savedAt } = view;
  const [editing, setEditing] = useState<{ tool: string } | 'general' | null>(null);
  const unruled = tools.filter(({ name }) => !rulesOfTool(rules, name));
  const close = (): void => setEditing(null);
  return (
    <>
      <Card
        flush
        title="Rules"
        description={
          savedAt ? (
            <>
              Version {version}, saved by {authorName} <Time value={savedAt} />.
            </>
          ) : (
            'The defaults. Arguments must fit the approved schema, and irreversible tools wait for a person.'
          )
        }
        actions={
          <Button disabledReason={refusal} onClick={() => setEditing('general')}>
            Edit limits and checks
          </Button>
        }
      >
        <div className="space-y-3 p-4">
          {rules.off.length > 0 && (
            <Callout tone="warning" title="Turned off">
              {rules.off.map((one) => CONTROLS[one]).join('. ')}.
            </Callout>
          )}
          <DescriptionList items={summaryOf(rules)} />
        </div>
        <ul className="divide-y text-[13px] not-empty:border-t">
          {rules.tools.map((own) => (
            <li key={own.tool} className="flex items-start gap-3 px-4 py-2.5">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <ServerText mono text={own.tool} className="font-medium" />
                {describeTool(own).map((line, index) => (
                  <div key={index} className="text-muted">
                    <ServerText text={line} />
                  </div>
                ))}
              </div>
              <Button size="sm" disabledReason={refusal} onClick={() => setEditing({ tool: own.tool })}>
                Edit
              </Button>
            </li>
          ))}
          {!refusal && unruled.length > 0 && (
            <li className="px-4 py-2.5">
              <Select
                aria-label="Add rules for a tool"
                className="w-72 max-w-full"
                value=""
                onChange={({ target }) => setEditing({ tool: target.value })}
              >
                <option value="">Add rules for a tool…</option>
                {unruled.map(({ name }) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </Select>
            </li>
          )}
        </ul>
      </Card>
      {editing === 'general' ? (
        <GeneralRulesDialog view={view} onClose={close} />
      ) : (
        editing && <ToolRulesDialog view={view} tool={editing.tool} onClose={close} />
      )}
    </>
  );
}

export function RulesCard(): ReactNode {
  const query = useApi('GET /servers/{id}/gateway-rules', { id: useServer().server.id });
  return (
    <div id="rules">
      {query.data ? (
        <Rules view={query.data} />
      ) : (
        <Card title="Rules">
          <Pending query={query} />
        </Card>
      )}
    </div>
  );
}
