import type { BehaviourEvent, Internet, Probe, ProbeKind } from '@/lib/audit/model/behaviour';
import { probesFor } from '../probes/probes-for';
import type { World } from '../world/world';
import { usedNetwork } from './answer';
import type { Arguments } from './context';
import { bestAttempts, reachOf, type Attempt, type Trial } from './trial';

interface Queued {
  args: Arguments;
  probe?: Probe;
  /** Built on other arguments than the best. Leaving it out costs the tool no depth. */
  extra?: boolean;
}

/** One tool's calls to come under one state of the internet. */
export interface Queue {
  trial: Trial;
  internet: Internet;
  base: Attempt;
  calls: Queued[];
  /** How long a valid call takes here. */
  usualMs: number;
  /** What caused each crash or hang: a probe, or else a valid call. */
  stalls: (Probe | undefined)[];
}

const WHEN_FAILING: ProbeKind[] = ['shell', 'option', 'url'];
const ON_OTHER_BRANCHES: ProbeKind[] = ['shell', 'option', 'path', 'symlink', 'url'];
const MAX_BRANCHES = 4;

export function queuesFor(trial: Trial, world: World): Queue[] {
  const [base, ...others] = bestAttempts(trial);
  if (!base) return [];
  const planned = ({ args }: Attempt): Queued[] =>
    probesFor(trial.definition, args, world).map(({ probe, arguments: probed }) => ({ probe, args: probed }));
  const ofKinds = (calls: Queued[], kinds: ProbeKind[]): Queued[] =>
    calls.filter(({ probe }) => probe && kinds.includes(probe.kind));
  const queue = (internet: Internet, on: Attempt, calls: Queued[]): Queue => ({
    trial,
    internet,
    base: on,
    calls,
    usualMs: on.outcome.ms,
    stalls: [],
  });

  const probes = planned(base);
  const extra = otherBranches(base, others)
    .flatMap((attempt) => ofKinds(planned(attempt), ON_OTHER_BRANCHES))
    .map((call) => ({ ...call, extra: true }));
  const answering = queue('answering', base, [...probes, ...extra]);
  const online = [base, ...others].find(({ outcome }) => usedNetwork(outcome.events));
  if (!online) return [answering];
  const again = ofKinds(online === base ? probes : planned(online), WHEN_FAILING);
  return [answering, queue('failing', online, [{ args: online.args }, ...again])];
}

/** Accepted arguments that made the server do another kind of thing, as each `action` of a many-sided tool does. */
function otherBranches(base: Attempt, others: Attempt[]): Attempt[] {
  const seen = new Set(base.outcome.events.map(kindOf));
  const branches = others.filter((attempt) => {
    const kinds = attempt.outcome.events.map(kindOf).filter((kind) => !seen.has(kind));
    for (const kind of kinds) seen.add(kind);
    return reachOf(attempt) > 0 && kinds.length > 0;
  });
  return branches.slice(0, MAX_BRANCHES);
}

function kindOf(event: BehaviourEvent): string {
  if (event.type === 'process') return event.argv.slice(0, 2).join(' ');
  return event.type === 'file' ? event.access : event.type;
}
