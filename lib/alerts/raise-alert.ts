import type { Severity } from '@/lib/audit/model/severity';
import type { Ref } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import type { Work } from '@/lib/trail/work';
import { startFiring, stopFiring } from './firing';

export interface OperationsAlert {
  /** Names the condition, as in `registry-listing:ID`. */
  key: string;
  title: string;
  /** The cause and the fix. It leaves Gatehouse, so it must hold no secret. */
  detail?: string;
  /** Default: high. */
  severity?: Severity;
  /** Its page in the portal. */
  path?: string;
  server?: Ref;
}

/** A digest, because receivers limit a key's length. */
const keyOf = (name: string): string => `operations:${digestOf(name)}`;

/** Alerts on the topic `operations`, if the work commits. It may be called on every failure: a key fires once. */
export function raiseAlert({ tx }: Pick<Work, 'tx'>, alert: OperationsAlert): Promise<boolean> {
  const { key, detail, severity = 'high', ...rest } = alert;
  return startFiring(tx, {
    ...rest,
    key: keyOf(key),
    topics: ['operations'],
    type: 'operations',
    severity,
    lines: detail ? [detail] : [],
    data: { condition: key },
  });
}

/** Does nothing unless the key is firing, so it may be called on every success. */
export function resolveAlert({ tx }: Pick<Work, 'tx'>, key: string): Promise<boolean> {
  return stopFiring(tx, keyOf(key));
}
