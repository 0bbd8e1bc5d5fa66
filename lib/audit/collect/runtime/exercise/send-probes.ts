import { succeeded } from './answer';
import type { Budget } from './budget';
import type { Driver } from './driver';
import type { Queue, Queued } from './probe-queue';
import { stalled } from './trial';

const TIMEOUT_MS = { least: 2000, most: 12_000 };
const STALLS = { ofOneKind: 2, ofOneTool: 6, whenValidCallsStall: 2 };
const RELISTING_SHARE = 0.05;
const LEAST_TURN_MS = 50;

/**
 * Gives each queue an equal share of the time that is left, round after round, so that what quick tools leave goes to
 * slow ones. `reserveMs` is kept for what follows.
 */
export async function sendProbes(queues: Queue[], driver: Driver, budget: Budget, reserveMs: number): Promise<void> {
  const left = (): number => budget.left() - reserveMs;
  let relistingMs = 0;
  const turn = async (queue: Queue, ms: number): Promise<void> => {
    await takeTurn(queue, performance.now() + ms, driver, budget.stretch);
    if (relistingMs > budget.totalMs * RELISTING_SHARE) return;
    const began = performance.now();
    await driver.relist();
    relistingMs += performance.now() - began;
  };

  for (const queue of queues.filter(({ trial }) => trial.suspect)) {
    if (budget.leftAtMost() > 0) await turn(queue, budget.leftAtMost());
  }
  const waiting = (): Queue[] => queues.filter(({ calls, trial }) => calls.length > 0 && !trial.serverLost);
  for (let round = waiting(); round.length > 0 && left() > 0; round = waiting()) {
    for (const [position, queue] of round.entries()) {
      if (left() > 0) await turn(queue, Math.max(LEAST_TURN_MS, left() / (round.length - position)));
    }
  }
  for (const { trial, calls } of queues) trial.unsent.time += calls.filter(({ extra }) => !extra).length;
}

async function takeTurn(queue: Queue, until: number, driver: Driver, stretch: number): Promise<void> {
  const { trial, internet, base } = queue;
  const patience = (): number => Math.min(TIMEOUT_MS.most, Math.max(TIMEOUT_MS.least * stretch, queue.usualMs * 3));
  let mayHaveSetState = false;
  while (performance.now() < until) {
    const next = queue.calls.shift();
    if (!next) break;
    if (isHopeless(queue, next)) {
      if (!next.extra) trial.unsent.stalls++;
      continue;
    }
    // A valid call on a failing internet shows how long the server's retries take.
    const timeoutMs = next.probe || stalled(base.outcome) ? patience() : TIMEOUT_MS.most;
    const outcome = await driver.call({ tool: trial.name, args: next.args, probe: next.probe, internet, timeoutMs });
    if (outcome === null) return void (trial.serverLost = true);
    if (next.probe) trial.probes++;
    else if (!stalled(outcome)) queue.usualMs = outcome.ms;
    if (stalled(outcome)) queue.stalls.set(causeOf(next), (queue.stalls.get(causeOf(next)) ?? 0) + 1);
    mayHaveSetState = !stalled(outcome);
  }
  const keepsState = trial.role === 'sets' || (trial.role === 'changes' && base.outcome.events.length === 0);
  if (mayHaveSetState && keepsState && succeeded(base.outcome)) {
    await driver.call({ tool: trial.name, args: base.args, timeoutMs: patience() });
  }
}

function causeOf({ probe }: Queued): string {
  return probe ? `${probe.kind} ${probe.parameter}` : 'valid';
}

/** Each crash or hang costs a restart, and a third of the same kind would show nothing new. */
function isHopeless({ stalls, base }: Queue, next: Queued): boolean {
  const total = [...stalls.values()].reduce((sum, count) => sum + count, 0);
  const most = stalled(base.outcome) || stalls.has('valid') ? STALLS.whenValidCallsStall : STALLS.ofOneTool;
  return total >= most || (stalls.get(causeOf(next)) ?? 0) >= STALLS.ofOneKind;
}
