import type { Tx } from '@/lib/platform/db';
import { AppError } from '@/lib/platform/errors';
import { readValue, writeValue } from '@/lib/settings/stored-values';
import type { Quirk, SampleName } from './samples/fleet';

export type SampleState = {
  /** Its record in the inventory. */
  serverId: string;
  quirks: Quirk[];
  /** How often its key has been replaced. */
  rotations: number;
};

/** How the sample servers behave now. It is in the database, so that a change and its audit are one transaction. */
export type DemoState = {
  /** The port in their recorded addresses. */
  port: number;
  samples: Partial<Record<SampleName, SampleState>>;
};

/** Null in a real installation. */
export function findDemoState(tx: Tx): Promise<DemoState | null> {
  return readValue<DemoState>(tx, 'demo');
}

export async function readDemoState(tx: Tx): Promise<DemoState> {
  const state = await findDemoState(tx);
  if (state) return state;
  throw new AppError('not-found', 'This installation is not a demo. `gatehouse start --demo` starts one beside it.');
}

export function writeDemoState(tx: Tx, state: DemoState): Promise<void> {
  return writeValue(tx, 'demo', state);
}
