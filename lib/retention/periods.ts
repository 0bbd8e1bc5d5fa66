import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { db, type Tx } from '@/lib/platform/db';
import { takeTurn } from '@/lib/platform/lock';
import { readValue, writeValue } from '@/lib/settings/stored-values';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { byKind, RETAINED } from './kinds';
import { periodsSchema, type Periods, type RetentionView } from './schemas';

/** Nothing is erased that an admin has not asked for, so neither an upgrade nor a new kind removes anything. */
const UNCHOSEN: Periods = { ...byKind(() => null), runs: RETAINED.runs.suggestedDays };

export async function readRetention(tx: Tx = db()): Promise<RetentionView> {
  const stored = await readValue<Partial<Periods>>(tx, 'retention');
  // Checked again, so that a period written straight into the database cannot go below the minimum.
  const days = byKind((kind) => {
    const parsed = periodsSchema.shape[kind].safeParse(stored?.[kind]);
    return parsed.success ? parsed.data : UNCHOSEN[kind];
  });
  return { chosen: stored !== null, days };
}

export async function choosePeriods(actor: Actor, days: Periods): Promise<RetentionView> {
  authorize(actor, 'settings:manage');
  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'retention');
    const changes = fieldChanges((await readRetention(tx)).days, days);
    await writeValue(tx, 'retention', days);
    if (changes.length > 0) record('retention.changed', null, { changes });
    return { chosen: true, days };
  });
}
