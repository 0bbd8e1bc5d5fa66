import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { DescriptionList } from '@/components/ui/description-list';
import { TOKEN_VARIABLE } from '@/lib/gateway/enforcement/client-configs';

function Copyable({ value, label }: { value: string; label: string }): ReactNode {
  return (
    <span className="flex items-center gap-2">
      <code className="min-w-0 font-mono text-xs/6 wrap-anywhere">{value}</code>
      <CopyButton value={value} label={label} />
    </span>
  );
}

export function AllowListCard({ portalUrl }: { portalUrl: string }): ReactNode {
  const { origin } = new URL(portalUrl);
  const command = `curl -H "Authorization: Bearer $${TOKEN_VARIABLE}" ${origin}/v0.1/servers`;
  return (
    <Card
      title="Use Gatehouse as a client’s allow-list"
      description="Gatehouse serves the approved servers through the MCP Registry API. Each token sees those whose audience it is in."
    >
      <DescriptionList
        className="max-sm:grid-cols-1 max-sm:gap-y-1 max-sm:[&>dd+dt]:mt-2"
        items={[
          { label: 'Registry address', value: <Copyable value={origin} label="Copy the registry’s address" /> },
          {
            label: 'Token',
            value:
              'A gateway token, or an API token with the read scope, as a bearer token. For a client that cannot send one, put a proxy in between that adds a workload’s.',
          },
          { label: 'Try it', value: <Copyable value={command} label="Copy the command" /> },
        ]}
      />
    </Card>
  );
}
