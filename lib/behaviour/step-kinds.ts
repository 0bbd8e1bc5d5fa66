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

/** Whether it got at a decoy that is off limits, or sent any decoy over the network. */
export function touchesDecoy(event: BehaviourEvent): boolean {
  const { decoys } = carriedBy(event);
  if (event.type === 'file') return event.ok && decoys.some(isOffLimits);
  if (event.type === 'process') return decoys.some(isOffLimits);
  return decoys.length > 0 || ('zone' in event && event.zone !== 'public');
}

export function kindOf({ type }: BehaviourEvent): 'process' | 'file' | 'network' {
  return type === 'process' || type === 'file' ? type : 'network';
}

export function kindsOf({ events, call, logged }: Step): Set<StepKind> {
  const kinds = new Set<StepKind>(events.map(kindOf));
  const shown = [...(call?.returned.decoys ?? []), ...logged.decoys];
  if (events.some(touchesDecoy) || shown.some(isOffLimits)) kinds.add('decoy');
  return kinds.size > 0 ? kinds.add('active') : kinds;
}
