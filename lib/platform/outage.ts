/** PostgreSQL's classes for a lost connection and for a server that is stopping or starting. */
const OUTAGE_STATE = /^(08|57P0)/;
const OUTAGE_KINDS = ['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout', 'TooManyConnections'];
const OUTAGE_WORDS = /^Connection terminated|^Client has encountered a connection error|^Client was closed/;

interface DriverFailure {
  meta?: { driverAdapterError?: DriverFailure };
  cause?: { kind?: string; originalCode?: string };
  message?: string;
}

/** Whether a query failed because the database was away, as opposed to refusing it. */
export function isOutage(error: unknown): boolean {
  const failure = (error ?? {}) as DriverFailure;
  const { kind = '', originalCode = '' } = (failure.meta?.driverAdapterError ?? failure).cause ?? {};
  return OUTAGE_KINDS.includes(kind) || OUTAGE_STATE.test(originalCode) || OUTAGE_WORDS.test(failure.message ?? '');
}
