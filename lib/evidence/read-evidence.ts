import { isUtf8 } from 'node:buffer';
import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { db } from '@/lib/platform/db';
import { found } from '@/lib/platform/errors';
import { oneOf, pageArgs, toPage, type Page } from '@/lib/platform/paging';
import type { EventPayload } from '@/lib/trail/events';
import { recordVisit } from '@/lib/trail/record-visit';
import { doWork } from '@/lib/trail/work';
import { MAX_TEXT_KIB, type evidenceQuerySchema, type evidenceTextSchema, type EvidenceView } from './schemas';
import { evidenceView, openEvidence } from './store-evidence';

/** For evidence that a page shows. */
export async function recordViewing(
  actor: Actor,
  { serverId, number }: { serverId: string; number: number },
  part: EventPayload<'evidence.viewed'>['part'],
): Promise<void> {
  await recordVisit(actor, 'evidence.viewed', serverId, { part, revision: number });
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
