import type { ReactNode } from 'react';
import { JsonBlock } from '@/components/text/json-block';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { countOf } from '@/components/ui/format';
import type { SnapshotView } from '@/lib/inventory/schemas';
import { Disclosure } from '@/components/ui/disclosure';
import { fieldsOf, parametersOf } from './tool-parameters';

export type Tool = SnapshotView['tools'][number];

const MAX_PARAMETERS = 100;

export function ToolName({ tool }: { tool: Tool }): ReactNode {
  return <ServerText mono truncate text={tool.name || '(no name)'} className="font-medium" />;
}

export function ToolMarks({ tool }: { tool: Tool }): ReactNode {
  if (tool.readOnly) return <Badge>Read-only</Badge>;
  return tool.destructive ? <Badge tone="serious">Destructive</Badge> : <Badge tone="warning">May write</Badge>;
}

export function ToolDetail({ tool }: { tool: Tool }): ReactNode {
  const parameters = parametersOf(fieldsOf(tool.definition).inputSchema);
  return (
    <div className="space-y-3 text-[13px]">
      {tool.title && <ServerText text={tool.title} className="block font-medium" />}
      {tool.description ? (
        <ServerText text={tool.description} limit={4000} className="block" />
      ) : (
        <p className="text-muted">It has no description.</p>
      )}
      {parameters.length === 0 ? (
        <p className="text-muted">It names no parameters.</p>
      ) : (
        <ul aria-label="Parameters" className="divide-y rounded-md border">
          {parameters.slice(0, MAX_PARAMETERS).map(({ path, type, required, description, notes }, index) => (
            <li key={index} className="px-3 py-2">
              <div className="flex flex-wrap items-center gap-x-2">
                <ServerText mono text={path} limit={200} className="font-medium" />
                <ServerText text={type} limit={100} className="text-xs text-muted" />
                {required && <span className="text-xs text-accent">required</span>}
              </div>
              {description && <ServerText text={description} className="block" />}
              {notes && <ServerText text={notes} limit={300} className="block text-xs text-muted" />}
            </li>
          ))}
          {parameters.length > MAX_PARAMETERS && (
            <li className="px-3 py-2 text-muted">
              The raw definition has {countOf(parameters.length - MAX_PARAMETERS, 'more parameter')}.
            </li>
          )}
        </ul>
      )}
      <Disclosure summary="Raw definition">
        <JsonBlock value={tool.definition} />
      </Disclosure>
    </div>
  );
}
