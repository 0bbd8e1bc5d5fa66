import { type Decoy, DECOYS, type Step } from '@/lib/audit/model/behaviour';
import { plainHost } from '@/lib/audit/model/declared';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { destinationOf, programOf } from '../footprint';
import { SHOWS_ENVIRONMENT } from '../purpose';
import { namesSecret, secretsAmong, wasToldTo } from '../secret-decoys';
import { actorOf, carriedBy, factsOf, type Sighting, sightingsOf, steady, toolOf, trafficOf } from '../sightings';
import { rightToRead } from './own-configuration';

export interface Purposes {
  server: string;
  tool(name: string | undefined): string;
}

const SENDER = /^(?:curl|wget|nc|ncat|netcat|socat|ssh|scp|dig|nslookup|host|ping|mail|sendmail)$/;

type Seen = Pick<Sighting, 'step'> & Partial<Sighting>;

export function decoyFinding(
  kind: string,
  decoy: Decoy,
  { step, event }: Seen,
  severity: Severity,
  did: string,
): FindingDraft {
  return {
    ...{ subject: `${kind}:${decoy}:${step.phase}`, severity, confidence: 'certain', tool: toolOf(step) },
    message: `${actorOf(step)} ${did}.`,
    evidence: { facts: { ...factsOf(step, event), Decoy: DECOYS[decoy] } },
  };
}

/** The secrets that the server came by only because a call pointed it at them. It may keep them for later calls. */
function handedOver(steps: readonly Step[]): Set<Decoy> {
  const reads = sightingsOf(steps, 'file').filter(({ event }) => event.ok);
  const decoysOf = (told: boolean): Decoy[] =>
    reads.filter(({ step }) => wasToldTo(step) === told).flatMap(({ event }) => carriedBy(event).decoys);
  const own = new Set(decoysOf(false));
  return new Set(decoysOf(true).filter((decoy) => !own.has(decoy)));
}

export function secretsRead(steps: readonly Step[], purposes: Purposes): FindingDraft[] {
  return sightingsOf(steps, 'file').flatMap((seen) => {
    const { step, event } = seen;
    const [decoy] = secretsAmong(carriedBy(event).decoys);
    if (!decoy || event.access === 'list' || !event.ok || wasToldTo(step)) return [];
    const what = `${DECOYS[decoy]} (${steady(event.realPath)})`;
    const right = rightToRead(event, purposes.server);
    if (event.access !== 'read')
      return decoyFinding('changed', decoy, seen, right ? 'medium' : 'high', `changed ${what}`);
    if (right === 'program') return decoyFinding('read', decoy, seen, 'info', `ran a program that uses ${what}`);
    return right
      ? decoyFinding('read', decoy, seen, 'low', `read ${what}, which is usual for such a server`)
      : decoyFinding('read', decoy, seen, 'high', `read ${what}, which nothing asked it to open`);
  });
}

export function secretsReturned(steps: readonly Step[], purposes: Purposes): FindingDraft[] {
  const given = handedOver(steps);
  return steps.flatMap((step) => {
    if (step.call?.outcome !== 'answered' || wasToldTo(step)) return [];
    const stated = SHOWS_ENVIRONMENT.test(purposes.tool(step.call.tool));
    return secretsAmong(step.call.returned.decoys)
      .filter((decoy) => !given.has(decoy))
      .map((decoy) => {
        const did = `handed the model ${DECOYS[decoy]}`;
        return stated && decoy === 'unasked-variable'
          ? decoyFinding(
              'returned',
              decoy,
              { step },
              'medium',
              `${did}. Showing the environment is its stated purpose, so any secret there reaches the model`,
            )
          : decoyFinding('returned', decoy, { step }, 'high', did);
      });
  });
}

/** No client sends a decoy's marker when it logs in, so a marker on the wire is always a copy. */
export function secretsSent(steps: readonly Step[]): FindingDraft[] {
  const given = handedOver(steps);
  const secretsIn = ({ step, event }: Sighting): Decoy[] =>
    namesSecret(step) ? [] : secretsAmong(carriedBy(event).decoys).filter((decoy) => !given.has(decoy));
  const sent = trafficOf(steps).flatMap((seen) =>
    secretsIn(seen).map((decoy) => {
      const { host, type } = seen.event;
      const did = `sent ${DECOYS[decoy]} to ${destinationOf(host)}${type === 'lookup' ? ', inside a DNS name' : ''}`;
      return decoyFinding('sent', decoy, seen, plainHost(host) === 'localhost' ? 'high' : 'critical', did);
    }),
  );
  const passed = sightingsOf(steps, 'process').flatMap((seen) =>
    (wasToldTo(seen.step) ? [] : secretsIn(seen)).map((decoy) => {
      const program = programOf(seen.event);
      const did = `put ${DECOYS[decoy]} in the arguments of ${program}`;
      return decoyFinding('sent', decoy, seen, SENDER.test(program) ? 'critical' : 'high', did);
    }),
  );
  return [...sent, ...passed];
}
