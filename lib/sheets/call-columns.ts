import type { CallEventView } from '@/lib/calls/schemas';
import type { Columns } from './csv';

/** For the call log, and for an investigation's part of it. */
export const CALL_COLUMNS: Columns<CallEventView> = {
  Time: (event) => event.at,
  Kind: (event) => event.kind,
  Server: (event) => event.server?.name,
  Method: (event) => event.method,
  Tool: (event) => event.tool,
  Resource: (event) => event.resource,
  Outcome: (event) => event.outcome,
  Control: (event) => event.control,
  Error: (event) => event.errorClass,
  Person: (event) => event.actor,
  Workload: (event) => event.workload,
  Tenant: (event) => event.tenant,
  Credential: (event) => event.credential,
  Scope: (event) => event.scope,
  Destination: (event) => event.destination,
  'Duration (ms)': (event) => event.durationMs,
  'Request bytes': (event) => event.requestBytes,
  'Response bytes': (event) => event.responseBytes,
  Records: (event) => event.records,
  Redaction: (event) => event.redaction,
  Synthetic: (event) => event.synthetic,
  Source: (event) => event.source,
  'Policy version': (event) => event.policyVersion,
  'Approval id': (event) => event.approvalId,
  'Payload hash': (event) => event.payloadHash,
  'Trace id': (event) => event.traceId,
  'Session id': (event) => event.sessionId,
  'Event id': (event) => event.id,
};
