import { isUtf8 } from 'node:buffer';
import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { oneOf, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import type { EventPayload } from '@/lib/trail/events';
import { doWork, nameOf } from '@/lib/trail/work';
import { MAX_TEXT_KIB, type evidenceQuerySchema, type evidenceTextSchema, type EvidenceView } from './schemas';
import { evidenceView, openEvidence } from './store-evidence';

const ONE_VISIT = 15 * MINUTE;

/** For evidence that a page shows. Pages poll and page through it, so one event stands for a visit. */
export async function recordViewing(
  actor: Actor,
  { serverId, number }: { serverId: string; number: number },
  part: EventPayload<'evidence.viewed'>['part'],
): Promise<void> {
  const payload = { part, revision: number };
  const same = { type: 'evidence.viewed', serverId, actorId: actor.id, actorName: nameOf(actor) };
  const where = { ...same, payloadHash: digestOf(payload), at: { gt: after(now(), -ONE_VISIT) } };
  if (await db().trailEvent.findFirst({ where, orderBy: { seq: 'desc' }, select: { seq: true } })) return;
  await doWork(actor, async ({ record }) => record('evidence.viewed', serverId, payload));
}

export async function listEvidence(
  actor: Actor,
  serverId: string,
  query: z.output<typeof evidenceQuerySchema>,
): Promise<Page<EvidenceView>> {
  authorize(actor, 'evidence:read', found(await db().server.findUnique({ where: { id: serverId } }), 'server'));
  const where = { serverId, kind: oneOf(query.kind) };
  const [rows, total] = await Promise.all([
    db().evidence.findMany({
      where,
      omit: { ciphertext: true },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      ...pageArgs(query),
    }),
    db().evidence.count({ where }),
  ]);
  return toPage(rows, total, query, evidenceView);
}

/** Giving out its text is a reading, as a download is. */
export async function getEvidence(actor: Actor, id: string): Promise<z.output<typeof evidenceTextSchema>> {
  const { server, ...head } = found(
    await db().evidence.findUnique({ where: { id }, omit: { ciphertext: true }, include: { server: true } }),
    'evidence',
  );
  authorize(actor, 'evidence:read', server);
  const view = evidenceView(head);
  if (head.removedAt || head.size > MAX_TEXT_KIB * 1024) return { ...view, text: null };
  return doWork(actor, async ({ tx, record }) => {
    const bytes = openEvidence(await tx.evidence.findUniqueOrThrow({ where: { id } }));
    if (!isUtf8(bytes) || bytes.includes(0)) return { ...view, text: null };
    record('evidence.read', server.id, { evidenceId: id, title: head.title });
    return { ...view, text: new TextDecoder().decode(bytes) };
  });
}

export async function downloadEvidence(actor: Actor, id: string): Promise<{ filename: string; bytes: Uint8Array }> {
  return doWork(actor, async ({ tx, record }) => {
    const evidence = found(await tx.evidence.findUnique({ where: { id }, include: { server: true } }), 'evidence');
    authorize(actor, 'evidence:read', evidence.server);
    record('evidence.read', evidence.serverId, { evidenceId: id, title: evidence.title });
    return { filename: evidence.filename, bytes: openEvidence(evidence) };
  });
}
