import { randomBytes } from 'node:crypto';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { loadServer, requireActive, settingsOf } from '@/lib/inventory/load-server';
import { after, DAY, now } from '@/lib/platform/clock';
import { db, type CallEvent, type LoggingMark, type Tx } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import { doWork } from '@/lib/trail/work';
import type { MarkView } from './schemas';

const WAIT_DAYS = 7;

/** Resource, scope and record count are not asked for, since a call may have none. */
function missingFields(event: CallEvent): string[] {
  const needed = {
    'session id': event.sessionId,
    'actor or workload identity': event.actor ?? event.workload,
    tool: event.tool,
    'schema hash': event.schemaHash,
    'policy version': event.policyVersion,
    'approval id': event.approvalId,
    outcome: event.outcome === 'started' ? null : event.outcome,
    'request bytes': event.requestBytes,
    'response bytes': event.responseBytes,
    'redaction status': event.redaction,
    ...(event.outcome === 'error' && { 'error class': event.errorClass }),
  };
  return Object.entries(needed).flatMap(([field, value]) => (value === null ? [field] : []));
}

/** A verification lasts while the revision says the same of its audit logging. */
export function loggingDigestOf(revision: { settings: string }): string {
  return digestOf(settingsOf(revision).auditLogging);
}

/** Looks for the mark in the log, and judges its most complete call. */
export async function checkMark(tx: Tx, mark: LoggingMark): Promise<MarkView> {
  const { traceId, serverId, createdByName } = mark;
  const about = {
    traceId,
    traceparent: `00-${traceId}-${traceId.slice(16)}-01`,
    createdByName,
    createdAt: mark.createdAt.toISOString(),
  };
  if (mark.verifiedAt) return { ...about, status: 'verified', source: mark.source, missing: [] };
  const events = await tx.callEvent.findMany({ where: { traceId, serverId, kind: 'call' }, take: 50 });
  const [best] = events
    .map((event) => ({ source: event.source, missing: missingFields(event) }))
    .sort((a, b) => a.missing.length - b.missing.length);
  if (!best) return { ...about, status: 'waiting', source: null, missing: [] };
  return { ...about, ...best, status: best.missing.length > 0 ? 'incomplete' : 'verified' };
}

/** Any call to the server that carries the mark's trace id verifies its logging, a synthetic one included. */
export function createMark(actor: Actor, serverId: string): Promise<MarkView> {
  return doWork(actor, async ({ tx, record }) => {
    const server = await loadServer(tx, serverId);
    authorize(actor, 'evidence:add', server);
    requireActive(server);
    const traceId = randomBytes(16).toString('hex');
    const about = { snapshotDigest: server.live.snapshot?.digest, loggingDigest: loggingDigestOf(server.live) };
    const data = { traceId, serverId, ...about, createdByName: actor.name, createdAt: now() };
    record('test-call.marked', serverId, { traceId });
    return checkMark(tx, await tx.loggingMark.create({ data }));
  });
}

/** The latest few, newest first. */
export async function recentMarks(tx: Tx, where: { serverId: string; loggingDigest?: string }): Promise<MarkView[]> {
  const views: MarkView[] = [];
  for (const mark of await tx.loggingMark.findMany({ where, orderBy: { createdAt: 'desc' }, take: 5 })) {
    views.push(await checkMark(tx, mark));
  }
  return views;
}

export async function listMarks(actor: Actor, serverId: string): Promise<{ items: MarkView[] }> {
  authorize(actor, 'calls:read', await loadServer(db(), serverId));
  return { items: await recentMarks(db(), { serverId }) };
}

/** Keeps each verification apart from its event, which retention may erase, and forgets marks that were never met. */
export async function recordVerifiedMarks(): Promise<void> {
  const found = await db().$queryRaw<LoggingMark[]>`
    SELECT * FROM "LoggingMark" AS mark
    WHERE "verifiedAt" IS NULL AND EXISTS (SELECT FROM "CallEvent" WHERE "traceId" = mark."traceId")`;
  for (const mark of found) {
    const { status, source, traceId } = await checkMark(db(), mark);
    if (status === 'verified')
      await db().loggingMark.updateMany({ where: { traceId }, data: { source, verifiedAt: now() } });
  }
  await db().loggingMark.deleteMany({ where: { verifiedAt: null, createdAt: { lt: after(now(), -WAIT_DAYS * DAY) } } });
}
