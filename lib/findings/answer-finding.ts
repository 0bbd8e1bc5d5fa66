import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { doWork } from '@/lib/trail/work';
import { lockFinding } from './lock-finding';
import { moveFinding, noteFinding } from './move-finding';

/** Acknowledging twice is harmless; a second note is kept as a comment. */
export async function acknowledgeFinding(actor: Actor, id: string, note: string): Promise<void> {
  await doWork(actor, async (work) => {
    const { server, finding } = await lockFinding(work.tx, id);
    authorize(actor, 'findings:answer', server);
    if (finding.status !== 'acknowledged') await moveFinding(work, finding, 'acknowledge', { note });
    else if (note) await noteFinding(work, finding, 'comment', note);
  });
}

export async function commentOnFinding(actor: Actor, id: string, text: string): Promise<void> {
  await doWork(actor, async (work) => {
    const { server, finding } = await lockFinding(work.tx, id);
    authorize(actor, 'findings:answer', server);
    await noteFinding(work, finding, 'comment', text);
  });
}
