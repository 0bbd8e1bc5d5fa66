import { joinWords } from '@/lib/audit/import/launch/split-command';
import { argumentsOf, targetOf, type Settings, type Source } from '@/lib/audit/model/launch';
import { db } from '@/lib/platform/db';
import type { Columns } from '@/lib/sheets/csv';
import { KIND_LABELS } from './kinds';
import { settingsOf } from './load-server';
import type { ServerSummary, ServerView } from './schemas';
import { STAGE_LABELS } from './stages';

type ServerRow = ServerSummary & Settings & Pick<ServerView, 'description' | 'publisher' | 'incidentContact'>;

/** Adds what the list leaves to a server's page, and an import needs. */
export async function withRecords(servers: ServerSummary[]): Promise<ServerRow[]> {
  const records = await db().server.findMany({
    where: { id: { in: servers.map(({ id }) => id) } },
    select: {
      id: true,
      description: true,
      publisher: true,
      incidentContact: true,
      live: { select: { settings: true } },
    },
  });
  const byId = new Map(records.map((record) => [record.id, record]));
  return servers.flatMap((server) => {
    const record = byId.get(server.id);
    return record?.live ? { ...server, ...record, ...settingsOf(record.live) } : [];
  });
}

/** `targetOf`, with the quotes that keep a word with spaces whole. */
function quotedTarget(source: Source): string {
  if (source.type === 'command') return `command:${joinWords([source.command, ...source.args])}`;
  const target = targetOf(source);
  return 'args' in source && /[\s'"]/.test(target) ? joinWords([target]) : target;
}

/** The record and the launch go by headings that `lib/audit/import/sheet` reads, so the export imports again. */
export const SERVER_SHEET_COLUMNS: Columns<ServerRow> = {
  Name: (server) => server.name,
  Kind: (server) => KIND_LABELS[server.kind],
  Target: ({ source }) => quotedTarget(source),
  Stage: (server) => STAGE_LABELS[server.stage],
  Owner: (server) => server.owner?.name,
  'Risk tier': (server) => server.riskTier,
  Tools: (server) => server.toolCount,
  'Critical findings': ({ findings }) => findings.critical,
  'High findings': ({ findings }) => findings.high,
  'Medium findings': ({ findings }) => findings.medium,
  'Low findings': ({ findings }) => findings.low,
  Covered: (server) => server.covered,
  'Last audit': (server) => server.lastRunAt,
  'Audit problem': (server) => server.lastRunProblem,
  'Changed since approval': (server) => server.changed,
  'Approval expires': (server) => server.approvalExpiresAt,
  Publisher: (server) => server.publisher,
  'Incident contact': (server) => server.incidentContact,
  Description: (server) => server.description,
  Arguments: ({ source }) => joinWords(argumentsOf(source)),
  Variables: (server) => server.envNames,
  Headers: (server) => server.headerNames,
  Transport: ({ source }) => (source.type === 'remote' ? source.transport : null),
  'Package program': ({ source }) => ('bin' in source ? source.bin : null),
  'Container flags': ({ source }) => (source.type === 'oci' ? joinWords(source.runFlags) : null),
  'Working folder': ({ source }) => (source.type === 'command' ? source.cwd : null),
  'Server id': (server) => server.id,
};
