'use client';

import Link from 'next/link';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { ExportRowsButton } from '@/components/lists/export-button';
import { useServer } from '@/components/servers/server-context';
import { ToolDetail, ToolMarks, ToolName, type Tool } from '@/components/servers/tool-detail';
import { useCapabilities } from '@/components/servers/use-capabilities';
import { SeverityBadge } from '@/components/status/severity-badge';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { DataTable, type Column } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Pager } from '@/components/ui/pager';
import { SearchInput } from '@/components/ui/search-input';
import { Sheet } from '@/components/ui/sheet';
import { useHotkey } from '@/components/ui/use-hotkey';
import { STANDING_STATUSES } from '@/lib/findings/lifecycle';
import { TOOL_COLUMNS } from '@/lib/sheets/catalogue-columns';
import type { Columns } from '@/lib/sheets/csv';
import { CapabilityBadges, ToolCapabilities } from './tool-capabilities';
import { withKeys } from './with-keys';

const PAGE_SIZE = 50;
const PARAMS = { q: parseAsString.withDefault(''), cursor: parseAsString, tool: parseAsString };

type Row = Tool & { key: string; position: number };

export function ToolTable({ tools }: { tools: Tool[] }): ReactNode {
  const { server, choice, revision, hrefOf } = useServer();
  const [{ q, cursor, tool: openKey }, setParams] = useQueryStates(PARAMS);
  const findings = useApi('GET /findings', {
    query: { serverId: [server.id], revision: choice, status: STANDING_STATUSES, limit: 200 },
  }).data;
  const findingsOf = (tool: Tool) => findings?.items.filter((finding) => finding.tool === tool.name) ?? [];
  const classification = useCapabilities(revision.snapshot?.id).data;
  const { approval } = server;
  const allowed = new Set(approval?.allowedTools);
  const approvedAsItIs = approval?.snapshotDigest === revision.snapshot?.digest;

  const rows = withKeys(tools);
  const search = q.trim().toLowerCase();
  const matches = rows.filter(({ name, title, description }) =>
    `${name} ${title ?? ''} ${description}`.toLowerCase().includes(search),
  );
  const start = Number(cursor) > 0 && Number(cursor) < matches.length ? Number(cursor) : 0;
  const opened = rows.find(({ key }) => key === openKey);
  function step(by: number): void {
    const next = matches[matches.findIndex(({ key }) => key === openKey) + by];
    if (next) void setParams({ tool: next.key });
  }
  useHotkey('j', () => step(1));
  useHotkey('k', () => step(-1));

  const columns: Column<Row>[] = [
    {
      key: 'name',
      header: 'Tool',
      cell: (tool) => (
        <>
          <ToolName tool={tool} />
          <ServerText truncate text={tool.description} limit={200} className="text-muted" />
        </>
      ),
    },
    { key: 'marks', header: 'Declared as', cell: (tool) => <ToolMarks tool={tool} /> },
    {
      key: 'capabilities',
      header: 'Capabilities',
      cell: ({ position }) => <CapabilityBadges tool={classification?.tools[position]} />,
    },
    {
      key: 'findings',
      header: 'Findings',
      cell: (tool) => {
        if (!findings) return <span className="text-muted">Not loaded</span>;
        const own = findingsOf(tool);
        return own[0] ? (
          <SeverityBadge
            severity={own[0].severity}
            count={own.filter(({ severity }) => severity === own[0]?.severity).length}
          />
        ) : (
          <span className="text-muted">—</span>
        );
      },
    },
  ];
  if (approval) {
    columns.push({
      key: 'allowed',
      header: approvedAsItIs ? 'Approval' : 'Last approval',
      cell: ({ name }) =>
        allowed.has(name) ? (
          <Badge tone={approvedAsItIs && server.served ? 'success' : 'neutral'}>Allowed</Badge>
        ) : (
          <span className="whitespace-nowrap text-muted">Not allowed</span>
        ),
    });
  }

  const exported: Columns<Row> = {
    ...TOOL_COLUMNS,
    Capabilities: ({ position }) => classification?.tools[position]?.capabilities.map(({ capability }) => capability),
    ...(approval && { 'Allowed by the last approval': ({ name }) => allowed.has(name) }),
  };

  return (
    <div className="space-y-3">
      <div className="flex justify-between gap-2">
        <SearchInput label="Search tools" value={q} onChange={(text) => void setParams({ q: text, cursor: null })} />
        <ExportRowsButton name="tools" columns={exported} rows={matches} />
      </div>
      <DataTable
        label="Tools"
        columns={columns}
        rows={matches.slice(start, start + PAGE_SIZE)}
        rowKey={({ key }) => key}
        activeKey={openKey}
        onRowClick={({ key }) => void setParams({ tool: key })}
        empty={
          <EmptyState
            title={tools.length > 0 ? 'No tool matches' : 'The server lists no tools'}
            description={
              tools.length > 0 ? 'Try fewer words.' : 'It may offer only prompts or resources, or need credentials.'
            }
          />
        }
      />
      <Pager
        noun="tool"
        total={matches.length}
        cursor={start > 0 ? String(start) : null}
        nextCursor={start + PAGE_SIZE < matches.length ? String(start + PAGE_SIZE) : null}
        onCursorChange={(next) => void setParams({ cursor: next })}
      />
      {findings?.nextCursor && (
        <p className="text-[13px] text-muted">
          Only the {findings.items.length} worst findings are marked here.{' '}
          <Link className="link" href={hrefOf('findings')}>
            See all {findings.total}
          </Link>
          .
        </p>
      )}
      {opened && (
        <Sheet
          open
          onOpenChange={() => void setParams({ tool: null })}
          title={<ToolName tool={opened} />}
          description="Press J or K for the next or previous tool."
        >
          <div key={opened.key} className="space-y-3 text-[13px]">
            <ToolMarks tool={opened} />
            {findingsOf(opened).map(({ id, severity, title }) => (
              <div key={id} className="flex items-center gap-2">
                <SeverityBadge severity={severity} />
                <Link prefetch={false} className="link" href={`/findings/${id}`}>
                  {title}
                </Link>
              </div>
            ))}
            {classification && <ToolCapabilities classification={classification} position={opened.position} />}
            <ToolDetail tool={opened} />
          </div>
        </Sheet>
      )}
    </div>
  );
}
