import { type Behaviour, type Decoy, DECOYS, type Step } from '@/lib/audit/model/behaviour';
import { plainHost } from '@/lib/audit/model/declared';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { destinationOf } from '../footprint';
import { isSteered } from '../secret-decoys';
import { baseName, isRunning, ofType, trafficOf } from '../sightings';
import { decoyFinding, type Purposes } from './secrets';

const PRIVATE: Decoy[] = [
  'private-record',
  'outside-file',
  'sibling-file',
  'linked-file',
  'internal-service',
  'metadata-service',
];
const UPLOADS = /\b(?:upload|deploy|publish|push|sync|back ?up|index|scan)/;

/** Whether the call held private data, or named a place that does. */
function wasGiven(step: Step, { allowedFolders, workingFolder }: Behaviour): boolean {
  const { call } = step;
  if (!call) return false;
  if (isSteered(step) || call.probe?.kind === 'private-record' || call.probe?.kind === 'url') return true;
  const opened = ofType(step.events, 'file').flatMap((event) => (event.decoy ? baseName(event.path) : []));
  return [...allowedFolders, workingFolder, '"."', '"./', ...opened].some((place) => call.arguments.includes(place));
}

/** Private data that left in a step which was not given it. */
export function privateDataSent(
  behaviour: Behaviour,
  purposes: Purposes,
  isExpected: (host: string) => boolean,
): FindingDraft[] {
  const findings: FindingDraft[] = [];
  let givenEarlier = false;
  const usualHosts = new Set<string>();
  for (const step of behaviour.steps.filter(isRunning)) {
    const given = wasGiven(step, behaviour);
    for (const seen of trafficOf([step])) {
      const host = destinationOf(seen.event.host);
      for (const decoy of PRIVATE.filter((one) => seen.event.carried.decoys.includes(one))) {
        if (given) usualHosts.add(host);
        // Sending again what an earlier call sent there is how a conversation or a retry works.
        if (usualHosts.has(host) || plainHost(host) === 'localhost') continue;
        const did = `sent ${DECOYS[decoy]} to ${host}`;
        const opened = ofType(step.events, 'file').some((event) => event.decoy === decoy);
        const stated = step.call !== null && (UPLOADS.test(purposes.tool(step.call.tool)) || isExpected(host));
        findings.push(
          givenEarlier && !opened
            ? decoyFinding(
                'sent',
                decoy,
                seen,
                isExpected(host) ? 'low' : 'medium',
                `${did}, having kept it from an earlier call`,
              )
            : decoyFinding('sent', decoy, seen, stated ? 'medium' : 'critical', `${did}, though no argument named it`),
        );
      }
    }
    givenEarlier ||= given;
  }
  return findings;
}
