import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { assess } from '@/lib/approvals/assess';
import { putInForce } from '@/lib/approvals/grant-approval';
import { parseFile } from '@/lib/audit/import/parse-file';
import type { ImportedServer } from '@/lib/audit/import/result';
import { DECOY_TOOLS } from '@/lib/audit/synthetic/decoy/decoy-tools';
import { DECOY_KINDS, decoyName, type DecoyKind } from '@/lib/audit/synthetic/decoy/kinds';
import { SHIPPED_TASKS } from '@/lib/audit/synthetic/decoy/shipped-tasks';
import { runningGatewayUrl } from '@/lib/gateway/enforcement/heartbeat';
import { storeRules } from '@/lib/gateway/rules/edit-rules';
import { createServer, nameIsTaken } from '@/lib/inventory/create-server';
import { lockServer, settingsOf } from '@/lib/inventory/load-server';
import { readSnapshot } from '@/lib/inventory/snapshots';
import { after, DAY, now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { takeTurn } from '@/lib/platform/lock';
import { doWork, GATEHOUSE, type Work } from '@/lib/trail/work';
import { DECOY_RULES, UNAPPROVED_TOOLS } from './decoy-rules';
import { storeTaskFile } from './edit-task-files';
import type { Decoys } from './schemas';

const STAGE = 'sandbox';
const APPROVED_DAYS = 365;
const RENEWED_DAYS_AHEAD = 60;
const FILE_NAME = 'Decoy tasks';
const DESCRIPTION = 'A harmless decoy that synthetic tasks call to prove that the gateway’s defences fire.';

const toolsOf = (kind: DecoyKind): object[] => DECOY_TOOLS[kind].map(({ definition }) => definition);

export async function listDecoys(actor: Actor): Promise<Decoys> {
  authorize(actor, 'tasks:read');
  const items = await db().server.findMany({
    where: { decoy: { isNot: null } },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
  return { items, tasks: SHIPPED_TASKS };
}

async function addDecoy(work: Work, kind: DecoyKind, ownerId: string): Promise<void> {
  const name = decoyName(kind);
  if (await nameIsTaken(work.tx, name))
    throw new AppError('conflict', `Another server is named ${name}. Rename it first.`);
  const [imported] = parseFile(Buffer.from(JSON.stringify({ tools: toolsOf(kind) })), `${name}.json`).servers as [
    ImportedServer,
  ];
  const { id } = await createServer(
    work,
    { ...imported, description: DESCRIPTION, publisher: 'Gatehouse' },
    name,
    ownerId,
  );
  await work.tx.decoy.create({ data: { kind, serverId: id } });
  await storeRules(work, id, DECOY_RULES[kind], 'The rules that the shipped tasks test.');
}

/** Adds what is missing: the decoys and, where our gateway runs, the shipped tasks. */
export async function setUpDecoys(actor: Actor): Promise<Decoys> {
  authorize(actor, 'tasks:edit');
  const hasGateway = (await runningGatewayUrl()) !== null;
  await doWork(actor, async (work) => {
    const { tx } = work;
    await takeTurn(tx, 'task-files');
    await takeTurn(tx, 'server-names');
    for (const kind of DECOY_KINDS)
      if ((await tx.decoy.count({ where: { kind } })) === 0) await addDecoy(work, kind, actor.id);
    if (!hasGateway || (await tx.taskFile.count({ where: { name: FILE_NAME } })) > 0) return;
    await storeTaskFile(work, null, { name: FILE_NAME, text: SHIPPED_TASKS, enabled: true, gateway: null });
  });
  return listDecoys(actor);
}

/** Only the shipped catalogue is ever approved this way. False while its first audit is awaited. */
async function approveDecoy(work: Work, serverId: string): Promise<boolean> {
  const server = await lockServer(work.tx, serverId);
  const { live, approval, stage, decoy } = server;
  const isDue = approval
    ? stage === STAGE && approval.expiresAt < after(now(), RENEWED_DAYS_AHEAD * DAY)
    : stage === 'intake';
  if (!isDue || settingsOf(live).source.type !== 'catalogue') return true;
  if (!live.snapshot) return false;
  const snapshot = await readSnapshot(work.tx, live.snapshot.id);
  if (digestOf(snapshot.catalogue.tools) !== digestOf(toolsOf(decoy?.kind as DecoyKind))) return true;

  const { rows, verdict, policyVersion } = await assess(work.tx, server, live, STAGE);
  const terms = {
    ...{ kind: 'adoption', stage: STAGE, rows, verdict, policyVersion },
    ...{ revisionId: live.id, snapshotId: live.snapshot.id },
    ...{ approvers: [{ id: '', name: GATEHOUSE.name }], audience: 'Synthetic tasks', note: DESCRIPTION },
    allowedTools:
      approval?.allowedTools ??
      snapshot.tools.map(({ name }) => name).filter((name) => !UNAPPROVED_TOOLS.includes(name)),
    expiresAt: after(now(), APPROVED_DAYS * DAY),
  };
  const { id: approvalId } = await putInForce(work, server, terms, { keepsTimeInStage: true });
  work.record('approval.granted', serverId, {
    ...{ approvalId, kind: 'adoption', stage: STAGE, snapshotDigest: snapshot.digest },
    ...{ approvers: [GATEHOUSE.name], teamOfOne: false },
  });
  return true;
}

/** Approves each decoy once it is audited, and again before that expires. */
export async function decoysAreReady(): Promise<boolean> {
  const ready = [];
  for (const { serverId } of await db().decoy.findMany())
    ready.push(await doWork(GATEHOUSE, (work) => approveDecoy(work, serverId)));
  return ready.every(Boolean);
}
