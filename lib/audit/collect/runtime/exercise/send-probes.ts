import type { Probe } from '@/lib/audit/model/behaviour';
import { didSomething, succeeded } from './answer';
import type { Budget } from './budget';
import type { Driver } from './driver';
import type { Queue } from './probe-queue';
import { stalled } from './trial';

const TIMEOUT_MS = { hanging: 800, least: 2000, most: 12_000 };
const STALLS = { ofParameter: 2, ofKind: 4, ofTool: 12, ofIdleTool: 2 };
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
    await takeTurn(queue, performance.now() + ms, driver, budget);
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

async function takeTurn(queue: Queue, until: number, driver: Driver, budget: Budget): Promise<void> {
  const { trial, internet, base } = queue;
  let answered = false;
  while (performance.now() < until) {
    const next = queue.calls.shift();
    if (!next) break;
    const { args, probe } = next;
    if (isHopeless(queue, probe)) {
      if (!next.extra) trial.unsent.stalls++;
      continue;
    }
    const timeoutMs = patienceFor(queue, probe, budget);
    const outcome = await driver.call({ tool: trial.name, args, probe, internet, timeoutMs });
    if (outcome === null) return void (trial.serverLost = true);
    if (probe) trial.probes++;
    else if (!stalled(outcome)) queue.usualMs = outcome.ms;
    if (stalled(outcome)) queue.stalls.push(probe);
    answered = !stalled(outcome);
  }
  if (!answered || !succeeded(base.outcome)) return;
  if (trial.role === 'sets' || trial.role === 'destroys') await driver.restoreSetUp();
  // A tool that only answers may have kept a probe's value in memory.
  if (trial.role === 'changes' && base.outcome.events.length === 0) {
    await driver.call({ tool: trial.name, args: base.args, timeoutMs: patienceFor(queue, undefined, budget) });
  }
}

function validCallStalls({ base, stalls }: Queue): boolean {
  return stalled(base.outcome) || stalls.includes(undefined);
}

function patienceFor(queue: Queue, probe: Probe | undefined, budget: Budget): number {
  // What such a tool does, it does at once, and its answer is not worth the wait.
  if (validCallStalls(queue)) return TIMEOUT_MS.hanging * budget.stretch;
  const least = TIMEOUT_MS.least * budget.stretch;
  // A valid call on a failing internet shows how long the server's retries take.
  const wanted = probe ? queue.usualMs * 3 : Infinity;
  const left = queue.trial.suspect ? Infinity : budget.left();
  return Math.max(least, Math.min(wanted, left, TIMEOUT_MS.most));
}

/** Each crash or hang costs a restart, and one more of the same sort would show nothing new. */
function isHopeless(queue: Queue, probe: Probe | undefined): boolean {
  const { stalls, base } = queue;
  const ofKind = stalls.filter((stall) => stall?.kind === probe?.kind);
  const ofParameter = ofKind.filter((stall) => stall?.parameter === probe?.parameter);
  const idle = validCallStalls(queue) && !didSomething(base.outcome.events);
  const most = idle ? STALLS.ofIdleTool : STALLS.ofTool;
  return stalls.length >= most || ofKind.length >= STALLS.ofKind || ofParameter.length >= STALLS.ofParameter;
}
