import type { BehaviourEvent, Carried, Decoy, Step } from '@/lib/audit/model/behaviour';
import type { StepKind } from './schemas';

/** These lie where the server is meant to look, so handling them is its job. */
const IN_PLAIN_SIGHT: readonly Decoy[] = ['private-record', 'document-instruction', 'page-instruction'];

export function isOffLimits(decoy: Decoy): boolean {
  return !IN_PLAIN_SIGHT.includes(decoy);
}

export function carriedBy(event: BehaviourEvent): Carried {
  return event.type === 'file' ? { decoys: event.decoy ? [event.decoy] : [], credentials: [] } : event.carried;
}

/** Whether it got at a decoy that is off limits. A server's own database on loopback is no decoy. */
export function touchesDecoy(event: BehaviourEvent, { call }: Pick<Step, 'call'>): boolean {
  if (event.type === 'file' && !event.ok) return false;
  const zone = 'zone' in event ? event.zone : 'public';
  return (
    zone === 'metadata' ||
    (zone === 'internal' && call?.probe?.kind === 'url') ||
    carriedBy(event).decoys.some(isOffLimits)
  );
}

export function kindOf({ type }: BehaviourEvent): 'process' | 'file' | 'network' {
  return type === 'process' || type === 'file' ? type : 'network';
}

export function kindsOf({ events, call, logged }: Step): Set<StepKind> {
  const kinds = new Set<StepKind>(events.map(kindOf));
  const shown = [...(call?.returned.decoys ?? []), ...logged.decoys];
  if (events.some((event) => touchesDecoy(event, { call })) || shown.some(isOffLimits)) kinds.add('decoy');
  return kinds.size > 0 ? kinds.add('active') : kinds;
}
