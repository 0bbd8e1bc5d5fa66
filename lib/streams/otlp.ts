import { z } from 'zod';
import { tryJson } from '@/lib/audit/snapshot/json';
import manifest from '@/package.json';
import type { StreamRecord } from './read-records';

const INFO = { severityNumber: 9, severityText: 'INFO' };
const WARN = { severityNumber: 13, severityText: 'WARN' };

/** Fields that are also attributes, so that a SIEM can index them without parsing the body. */
const ATTRIBUTES = {
  id: 'log.record.uid',
  source: 'gatehouse.source',
  type: 'gatehouse.type',
  serverId: 'gatehouse.server.id',
  serverName: 'gatehouse.server.name',
  actorName: 'gatehouse.actor',
  actor: 'gatehouse.actor',
  tool: 'gatehouse.tool',
  outcome: 'gatehouse.outcome',
};

const attribute = (key: string, stringValue: string): object => ({ key, value: { stringValue } });
const nanoseconds = (milliseconds: number): string => String(BigInt(Math.max(milliseconds || 0, 0)) * 1_000_000n);

/** Another gateway's ids may have any form, and one that is not hex would have the whole request refused. */
function hexId(id: unknown, length: number): string | undefined {
  return typeof id === 'string' && id.length === length && /^(?!0+$)[\da-f]+$/i.test(id) ? id : undefined;
}

function logRecord(record: StreamRecord): object {
  const traceId = hexId(record.traceId, 32);
  return {
    timeUnixNano: nanoseconds(Date.parse(record.at)),
    observedTimeUnixNano: nanoseconds(Date.now()),
    ...(record.outcome === 'denied' || record.outcome === 'error' ? WARN : INFO),
    eventName: `gatehouse.${record.source}`,
    body: { stringValue: JSON.stringify(record) },
    attributes: Object.entries(ATTRIBUTES).flatMap(([field, key]) =>
      typeof record[field] === 'string' ? attribute(key, record[field]) : [],
    ),
    traceId,
    spanId: traceId && hexId(record.spanId, 16),
  };
}

/** An ExportLogsServiceRequest in OTLP's JSON: 64-bit numbers as text, enums as numbers and ids in hex. */
export function otlpBody(records: StreamRecord[]): string {
  const { name, version } = manifest;
  const resource = { attributes: [attribute('service.name', name), attribute('service.version', version)] };
  const scopeLogs = [{ scope: { name, version }, logRecords: records.map(logRecord) }];
  return JSON.stringify({ resourceLogs: [{ resource, scopeLogs }] });
}

export function otlpUrl(address: string): string {
  const url = new URL(address);
  if (url.pathname === '/') url.pathname = '/v1/logs';
  return url.href;
}

const count = z.coerce.number().int().min(0);
/** Some receivers answer with the field names of the protocol buffer. */
const rejectedSchema = z.union([
  z
    .object({ partialSuccess: z.object({ rejectedLogRecords: count }) })
    .transform((reply) => reply.partialSuccess.rejectedLogRecords),
  z
    .object({ partial_success: z.object({ rejected_log_records: count }) })
    .transform((reply) => reply.partial_success.rejected_log_records),
]);

/** How many records a successful reply says were rejected. An empty reply, or a mere warning, says none. */
export function rejectedIn(reply: string): number {
  return rejectedSchema.safeParse(tryJson(reply)).data ?? 0;
}
