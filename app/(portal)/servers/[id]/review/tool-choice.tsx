'use client';

import type { ReactNode } from 'react';
import { PathPreview } from '@/components/servers/path-preview';
import { useServer } from '@/components/servers/server-context';
import { ToolPicker } from '@/components/servers/tool-picker';
import { useSnapshot } from '@/components/servers/use-snapshot';
import { Callout } from '@/components/ui/callout';
import type { Decision } from '@/lib/approvals/schemas';

export interface ToolChoiceProps {
  decision: Decision;
  allowedTools: string[];
  onToolsChange: (names: string[]) => void;
}

/** The tools that an approval would allow, and the exfiltration paths that they would open. */
export function ToolChoice({ decision, allowedTools, onToolsChange }: ToolChoiceProps): ReactNode {
  const { server, whyNot } = useServer();
  const described = useSnapshot(decision.snapshotId ?? undefined).data?.tools ?? [];
  const descriptions = new Map(described.map(({ name, description }) => [name, description]));
  const changed = new Set(decision.changes.map(({ tool }) => tool));
  const before = server.approval && new Set(server.approval.allowedTools);
  const noteOn = (name: string): string | undefined =>
    before?.has(name) === false ? 'Not allowed so far' : changed.has(name) ? 'Changed' : undefined;
  const agreed = new Set(decision.terms.allowedTools);
  const departs = agreed.size !== allowedTools.length || allowedTools.some((name) => !agreed.has(name));

  return (
    <div className="space-y-3">
      <ToolPicker
        legend="Allowed tools"
        disabled={Boolean(whyNot('stages:decide'))}
        tools={decision.tools.map((tool) => ({
          ...tool,
          description: descriptions.get(tool.name),
          note: noteOn(tool.name),
        }))}
        selected={allowedTools}
        onChange={onToolsChange}
      />
      {allowedTools.length === 0 && (
        <Callout tone="warning">No tool is chosen, so nobody may call this server.</Callout>
      )}
      {departs && decision.approvedSoFar.length > 0 && (
        <Callout tone="warning">The first approver chose other tools, so the count of approvers starts again.</Callout>
      )}
      <PathPreview decision={decision} allowedTools={allowedTools} />
    </div>
  );
}
