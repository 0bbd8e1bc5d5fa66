import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { judgeRefusal } from '@/lib/access/independence';
import { refuseDeepJson } from '@/lib/audit/collect/limits';
import { SEED_LIMITS, testSetupSchema, type TestSetup } from '@/lib/audit/model/test-setup';
import { recordViewing } from '@/lib/evidence/read-evidence';
import { loadServer, revisionOf } from '@/lib/inventory/load-server';
import type { Target } from '@/lib/inventory/revision-choice';
import { db } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { auditAfresh } from '@/lib/runs/queue-run';
import { doWork } from '@/lib/trail/work';
import { lockLocal } from './lock-local';
import type { samplesInputSchema, seedFileInputSchema, SetupView } from './schemas';
import { readSetup, writeSetup } from './stored-setup';

const MAX_SAMPLE_CHARS = 256 * 1024;

function requireModest(samples: TestSetup['samples']): void {
  try {
    refuseDeepJson(samples);
  } catch {
    throw new AppError('invalid', 'These samples are nested too deeply. Give flatter ones.');
  }
  if (JSON.stringify(samples).length > MAX_SAMPLE_CHARS) {
    throw new AppError('invalid', 'Samples may have 256 KB in all. Put large content into a seed file.');
  }
}

export async function getSetup({ actor, id, revision }: Target): Promise<SetupView> {
  const server = await loadServer(db(), id);
  authorize(actor, 'evidence:read', server);
  const chosen = revisionOf(server, revision);
  const { samples, seedFiles } = await readSetup(db(), chosen.id);
  if (Object.keys(samples).length + seedFiles.length > 0) await recordViewing(actor, chosen, 'test-setup');
  return {
    samples: Object.entries(samples).map(([tool, given]) => ({ tool, samples: given })),
    seedFiles: seedFiles.map(({ path, base64 }) => ({ path, size: Buffer.byteLength(base64, 'base64') })),
    listingRefusal: await judgeRefusal(db(), actor, 'network:authorise', server),
  };
}

/** The set-up says how a revision is tested and not what it is, so an approved one's can change too. */
async function editSetup(
  target: Target,
  change: { part: 'samples' | 'seed-file'; name: string; stored: boolean },
  edit: (setup: TestSetup) => TestSetup,
): Promise<void> {
  await doWork(target.actor, async (work) => {
    const { revision } = await lockLocal(work.tx, target, 'servers:edit');
    const before = await readSetup(work.tx, revision.id);
    const after = edit(before);
    const problem = testSetupSchema.safeParse(after).error?.issues[0];
    if (problem) throw new AppError('invalid', problem.message);
    if (digestOf(before) === digestOf(after)) return;
    await writeSetup(work.tx, revision.id, after);
    await auditAfresh(work, revision.id);
    work.record('test-setup.changed', target.id, { revision: revision.number, ...change });
  });
}

export async function setSamples(target: Target, input: z.output<typeof samplesInputSchema>): Promise<void> {
  const { tool, samples } = input;
  const stored = samples.length > 0;
  await editSetup(target, { part: 'samples', name: tool, stored }, (setup) => {
    const others = Object.entries(setup.samples).filter(([name]) => name !== tool);
    const all = Object.fromEntries(stored ? [...others, [tool, samples]] : others);
    requireModest(all);
    return { ...setup, samples: all };
  });
}

export async function setSeedFile(target: Target, input: z.output<typeof seedFileInputSchema>): Promise<void> {
  const { path, base64 } = input;
  await editSetup(target, { part: 'seed-file', name: path, stored: base64 !== null }, (setup) => {
    const others = setup.seedFiles.filter((file) => file.path !== path);
    if (base64 === null) return { ...setup, seedFiles: others };
    if (others.length >= SEED_LIMITS.files) {
      throw new AppError('invalid', `There may be ${SEED_LIMITS.files} seed files. Remove one first.`);
    }
    const clash = others.find((file) => file.path.startsWith(`${path}/`) || path.startsWith(`${file.path}/`));
    if (clash) {
      throw new AppError('invalid', `${path} and ${clash.path} need one name as both file and folder. Rename one.`);
    }
    return { ...setup, seedFiles: [...others, { path, base64 }].sort((a, b) => (a.path < b.path ? -1 : 1)) };
  });
}
