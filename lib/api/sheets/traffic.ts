import { CALL_COLUMNS } from '@/lib/sheets/call-columns';
import { itemSheet } from './sheet';

export const trafficSheets = [
  itemSheet('GET /call-events', 'call-log', CALL_COLUMNS),
  itemSheet('GET /held-calls', 'held-calls', {
    Held: (call) => call.createdAt,
    Server: (call) => call.server.name,
    Stage: (call) => call.stage,
    Tool: (call) => call.tool,
    Caller: (call) => call.identity.name,
    Tenant: (call) => call.identity.tenant,
    Controls: (call) => call.holds.map(({ control }) => control),
    Reasons: (call) => call.holds.map(({ reason }) => reason).join('\n'),
    Status: (call) => call.status,
    Expires: (call) => call.expiresAt,
    Synthetic: (call) => call.synthetic,
    'Trace id': (call) => call.traceId,
    'Held call id': (call) => call.id,
  }),
  itemSheet('GET /servers/{id}/test-calls', 'test-calls', {
    Started: (call) => call.createdAt,
    'Started by': (call) => call.createdByName,
    Status: (call) => call.status,
    Source: (call) => call.source,
    'Missing fields': (call) => call.missing,
    'Trace id': (call) => call.traceId,
  }),
  itemSheet('GET /task-files/{id}/runs', 'task-runs', {
    Started: (run) => run.startedAt,
    Task: (run) => run.task,
    Title: (run) => run.title,
    Severity: (run) => run.severity,
    Status: (run) => run.status,
    Steps: (run) => run.steps.map(({ name, status }) => `${name}: ${status}`).join('\n'),
    'Trace id': (run) => run.traceId,
  }),
  itemSheet('GET /call-sources', 'event-sources', {
    Name: (source) => source.name,
    'Last batch': (source) => source.lastBatchAt,
    'Silent after (minutes)': (source) => source.silenceMinutes,
    Silent: (source) => source.silent,
  }),
];
