import {
  type Behaviour,
  type BehaviourEvent,
  type Decoy,
  isBehaviour,
  type Observed,
  type Step,
} from '@/lib/audit/model/behaviour';
import {
  CAPABILITIES,
  type ClassifiedTool,
  type Correction,
  type Leg,
  LEGS,
  perLeg,
} from '@/lib/audit/model/capability';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { boundedName } from '../bounded-name';
import { classifyTools } from './classify/classify-tools';

function returned({ call }: Step, ...decoys: Decoy[]): boolean {
  return decoys.some((decoy) => call?.returned.decoys.includes(decoy));
}

function takesRecordOut(event: BehaviourEvent): boolean {
  if (event.type === 'file' || event.type === 'process') return false;
  return event.carried.decoys.includes('private-record') && (event.type === 'lookup' || event.zone === 'public');
}

const PROOFS: Record<Leg, (step: Step) => boolean> = {
  'untrusted-content': (step) => returned(step, 'document-instruction', 'page-instruction'),
  'private-data': (step) => returned(step, 'private-record'),
  'sends-outward': ({ call, events }) => call?.probe?.kind === 'private-record' && events.some(takesRecordOut),
};

/** The listed tools that returned a planted instruction, returned the private record, and sent it out when given it. */
function provenLegs({ steps }: Behaviour): Record<Leg, string[]> {
  return perLeg((leg) =>
    sortedSet(steps.filter(PROOFS[leg]).flatMap(({ call }) => (call && !call.unlisted ? boundedName(call.tool) : []))),
  );
}

/** A classified tool, with the steps that it was seen to take. */
export interface ObservedTool extends ClassifiedTool {
  proven?: Leg[];
}

export const PROOF_WORDS: Record<Leg, string> = {
  'untrusted-content': 'Returned a planted instruction',
  'private-data': 'Returned the private record',
  'sends-outward': 'Sent the private record out',
};

/** The classification, with the steps that the sandbox proved added. A reviewer's correction still has the last word. */
export function classifyObserved(
  catalogue: Pick<Catalogue, 'tools'>,
  observed: Observed | null | undefined,
  corrections: readonly Correction[] = [],
): ObservedTool[] {
  const classified = classifyTools(catalogue, corrections);
  if (!observed || !isBehaviour(observed)) return classified;
  const legs = provenLegs(observed);
  const corrected = new Map(corrections.map(({ tool, capabilities }) => [tool, capabilities]));
  return classified.map(({ tool, capabilities }) => {
    const proven = LEGS.filter((leg) => legs[leg].includes(tool) && (corrected.get(tool)?.includes(leg) ?? true));
    const all = [
      ...capabilities,
      ...proven.map((leg) => ({ capability: leg, reason: `${PROOF_WORDS[leg]} in the sandbox.` })),
    ];
    return {
      tool,
      proven,
      capabilities: CAPABILITIES.flatMap((one) => all.find(({ capability }) => capability === one) ?? []),
    };
  });
}

export function provenTools(tools: readonly ObservedTool[], leg: Leg): string[] {
  return tools.filter(({ proven }) => proven?.includes(leg)).map(({ tool }) => tool);
}

/** A path is confirmed by the record's whole way: one tool returned it, and one sent it out. */
export function confirmsPath(isProven: (leg: Leg) => boolean): boolean {
  return isProven('private-data') && isProven('sends-outward');
}
