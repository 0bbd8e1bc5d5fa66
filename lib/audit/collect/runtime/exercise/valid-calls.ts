import { canonicalJson } from '@/lib/platform/hash';
import { validArguments } from '../arguments/valid-arguments';
import { amend } from './amend';
import { didSomething, succeeded } from './answer';
import type { Budget } from './budget';
import type { Arguments, Context } from './context';
import type { Driver } from './driver';
import { KnownIds } from './known-ids';
import { bestAttempts, stalled, type Trial } from './trial';

/** Once calls have gone unanswered, the next ones get less patience. */
const TIMEOUTS_MS = [5000, 3000, 2000];
const MAX_AMENDMENTS = 12;
const SECOND_PASS_CALLS = 2;
/** The part of the budget that valid calls may use beyond each tool's first. */
const SHARE = 0.5;

/** Calls every tool as it is meant to be called. */
export class ValidCalls {
  private readonly ids = new KnownIds();
  private timeouts = 0;

  constructor(
    private readonly context: Context,
    private readonly driver: Driver,
    private readonly budget: Budget,
  ) {}

  async run(trials: readonly Trial[]): Promise<void> {
    const shareMs = (this.budget.totalMs * SHARE) / trials.length;
    const destroys = ({ role }: Trial): boolean => role === 'destroys';
    for (const group of [trials.filter((trial) => !destroys(trial)), trials.filter(destroys)]) {
      for (const trial of group) await this.visit(trial, this.candidates(trial), shareMs);
      // Another tool may since have set up what these lacked: a working folder, a session, a record.
      for (const trial of group) {
        if (trial.attempts.some(({ outcome }) => succeeded(outcome) || stalled(outcome))) continue;
        if (this.budget.left() < this.budget.totalMs * (1 - SHARE) && !trial.suspect) continue;
        await this.visit(trial, this.candidates(trial).slice(0, SECOND_PASS_CALLS), shareMs);
      }
    }
  }

  /** Leaves the server in the state that other tools are best tried in. */
  private async visit(trial: Trial, candidates: Arguments[], shareMs: number): Promise<void> {
    await this.tryTool(trial, candidates, shareMs);
    const best = bestAttempts(trial).find(({ outcome }) => succeeded(outcome));
    if (!best) return;
    const request = { tool: trial.name, args: best.args, timeoutMs: this.timeoutMs() };
    if (trial.role === 'destroys') await this.driver.restoreSetUp();
    if (trial.role === 'sets' || trial.role === 'creates') this.driver.keepSetUp(request, best.outcome);
    if (trial.role === 'sets' && best !== trial.attempts.at(-1)) await this.driver.restoreSetUp();
  }

  private timeoutMs(): number {
    return (TIMEOUTS_MS[this.timeouts] ?? Math.min(...TIMEOUTS_MS)) * this.budget.stretch;
  }

  private samples({ name }: Trial): Arguments[] {
    const { samples } = this.context.options.setup;
    const folder = JSON.stringify(this.context.world.places.folder).slice(1, -1);
    const given = JSON.stringify(Object.hasOwn(samples, name) ? samples[name] : []);
    return JSON.parse(given.replaceAll('{work}', () => folder)) as Arguments[];
  }

  private candidates(trial: Trial): Arguments[] {
    return [...this.samples(trial), ...validArguments(trial.definition, this.context.world.places)];
  }

  private async tryTool(trial: Trial, candidates: Arguments[], shareMs: number): Promise<void> {
    const queue = [...candidates];
    const tried = new Set<string>();
    const owed = Math.max(1, this.samples(trial).length);
    let [amendments, stalls, spentMs] = [0, 0, 0];
    for (let args = queue.shift(); args; args = queue.shift()) {
      if (tried.has(canonicalJson(args))) continue;
      const worked = trial.attempts.some(({ outcome }) => succeeded(outcome));
      if ((trial.suspect ? this.budget.leftAtMost() : this.budget.left()) <= 0) return;
      if (tried.size >= owed && !trial.suspect && spentMs > shareMs * (worked ? 1 : 2)) return;
      tried.add(canonicalJson(args));

      const began = performance.now();
      const outcome = await this.driver.call({ tool: trial.name, args, timeoutMs: this.timeoutMs() });
      spentMs += performance.now() - began;
      if (outcome === null) return void (trial.serverLost = true);
      trial.attempts.push({ args, outcome: { ...outcome, text: outcome.text.slice(0, 2000), whole: '' } });

      if (outcome.outcome === 'timeout') this.timeouts++;
      if (stalled(outcome)) {
        if (++stalls >= 2) return;
      } else if (succeeded(outcome)) {
        this.ids.learn(trial.name, outcome.text);
      } else if (!worked && amendments++ < MAX_AMENDMENTS) {
        const amended = amend(trial.definition, args, outcome.text, candidates);
        // Once the tool has set to work, its complaint may be about the fake internet and not about the arguments.
        const retries = [...(amended ? [amended] : []), this.ids.fill(trial.name, args)];
        queue.splice(didSomething(outcome.events) ? queue.length : 0, 0, ...retries);
      }
    }
  }
}
