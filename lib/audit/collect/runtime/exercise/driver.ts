import type { BehaviourEvent, Internet, Probe, Relisting } from '@/lib/audit/model/behaviour';
import { CollectError } from '../../collect-error';
import { succeeded, type Answer } from './answer';
import type { Arguments, Context } from './context';
import { idsIn } from './known-ids';
import type { Launcher, Started } from './launcher';
import { differences } from './listings';
import type { Recorder } from './recorder';
import { Spoilage } from './spoilage';

export interface Request {
  tool: string;
  args: Arguments;
  timeoutMs: number;
  probe?: Probe;
  internet?: Internet;
  unlisted?: boolean;
}

export interface Outcome extends Answer {
  events: BehaviourEvent[];
  ms: number;
  /** It removed or overwrote a planted file. */
  spoiled: boolean;
}

const CRASH = 'Restarted after a crash';
const HANG = 'Restarted after a call went unanswered';
const MAX_RESTARTS = 100;
const MAX_FAILED_STARTS = 2;
const SET_UP = { calls: 12, ms: 1500 };
const SHORTEST_RENAMED_ID = 6;
const DYING_MS = 150;
const LOOKS_FATAL = /^Node\.js v\d|^Traceback |^panic: |uncaught|unhandled/im;

/** Makes calls, and keeps the server fit for the next one: alive, with its files whole and its state set up. */
export class Driver {
  /** The first change of each tool's definition within one life of the server. */
  readonly changedTools = new Map<string, Relisting['tools'][number]>();
  private readonly spoilage: Spoilage;
  private readonly setUp: { request: Request; ids: string[] }[] = [];
  /** Ids that a restart replaced. */
  private readonly renamed = new Map<string, string>();
  private restartFor: string | null = null;
  private restarts = 0;
  private failedStarts = 0;

  constructor(
    private readonly context: Context,
    private readonly launcher: Launcher,
    private readonly recorder: Recorder,
    private server: Started,
  ) {
    this.spoilage = new Spoilage(context.world.furnish(context.spec).planted ?? []);
  }

  /** Null when the server can no longer be started. */
  async call(request: Request): Promise<Outcome | null> {
    if (this.spoilage.hinders(request.tool, request.args)) this.restartFor ??= 'Restarted with fresh files';
    if (!(await this.ready())) return null;
    const outcome = await this.send(request);
    if (outcome === null) return this.call(request);
    if (request.probe || !this.launcher.addStandIns(outcome.events)) return outcome;
    this.restartFor ??= 'Restarted with a stand-in for a missing program';
    return (await this.call(request)) ?? outcome;
  }

  /** Repeats this call after every restart, because other tools may need what it made. */
  keepSetUp(request: Request, { text, ms, spoiled }: Outcome): void {
    if (spoiled || ms > SET_UP.ms || this.setUp.length >= SET_UP.calls) return;
    this.setUp.push({ request, ids: idsIn(text).map(({ value }) => value) });
  }

  /** For after calls that may have undone the set-up. A restart that is due repeats it anyway. */
  async restoreSetUp(): Promise<void> {
    if (this.restartFor === null && !this.server.connection.death()) await this.repeatSetUp();
  }

  /** Lists again, and notes what the calls so far have changed. */
  async relist(): Promise<void> {
    const { connection, tools } = this.server;
    if (tools === null || connection.calls === 0 || this.restartFor === HANG) return;
    for (const change of differences(tools, (await connection.listTools()) ?? tools)) {
      if (!this.changedTools.has(change.name)) this.changedTools.set(change.name, change);
    }
  }

  /** Starts afresh and stays without set-up from now on. Gives the tools that the server then lists. */
  async reset(label: string): Promise<unknown[] | null> {
    this.setUp.length = 0;
    return (await this.restart(label)) ? this.server.tools : null;
  }

  private async ready(): Promise<boolean> {
    if (this.server.connection.death()) this.restartFor ??= CRASH;
    while (this.restartFor !== null) {
      if (this.restarts++ >= MAX_RESTARTS || this.failedStarts >= MAX_FAILED_STARTS) return false;
      await this.relist();
      if (await this.restart(this.restartFor)) await this.repeatSetUp();
    }
    return true;
  }

  private async restart(label: string): Promise<boolean> {
    this.context.lab.setInternet('answering');
    const started = await this.launcher.start({ label });
    const failed = started instanceof CollectError;
    this.failedStarts = failed ? this.failedStarts + 1 : 0;
    this.restartFor = failed ? label : null;
    if (!failed) this.server = started;
    this.spoilage.clear();
    return !failed;
  }

  private async repeatSetUp(): Promise<void> {
    for (const [position, { request, ids }] of this.setUp.entries()) {
      const outcome = await this.send(request);
      if (this.restartFor !== null || outcome?.spoiled) return void this.setUp.splice(position, 1);
      if (!outcome || !succeeded(outcome)) continue;
      idsIn(outcome.text).forEach(({ value }, index) => {
        const old = ids[index] ?? '';
        if (old.length >= SHORTEST_RENAMED_ID) this.renamed.set(old, value);
      });
    }
  }

  /** Null when the call has to be made again. */
  private async send(request: Request): Promise<Outcome | null> {
    const { tool, probe = null, internet = 'answering', unlisted = false } = request;
    const { connection } = this.server;
    const args = this.withCurrentIds(request.args);
    this.context.lab.setInternet(internet);
    const began = performance.now();
    let answer = await connection.call(tool, args, request.timeoutMs);
    const ms = performance.now() - began;
    const events = await this.context.lab.drain();
    let log = connection.takeLog();
    if (LOOKS_FATAL.test(log)) {
      await connection.linger(DYING_MS);
      log += connection.takeLog();
    }
    const death = connection.death();
    if (death) this.restartFor = CRASH;
    else if (answer.outcome === 'timeout') this.restartFor = HANG;
    // Limits count over the server's whole life, so the call that happened to cross one gets a second chance.
    const again = connection.overLimit && connection.calls > this.setUp.length + 1;
    if (death) answer = { ...answer, outcome: again ? 'timeout' : 'crashed', text: death };
    this.recorder.call({ tool, args, probe, unlisted, internet }, answer, events, log);
    return again ? null : { ...answer, events, ms, spoiled: this.spoilage.note(tool, events) };
  }

  private withCurrentIds(args: Arguments): Arguments {
    if (this.renamed.size === 0) return args;
    const current = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? (this.renamed.get(value) ?? value) : value;
    return JSON.parse(JSON.stringify(args, current)) as Arguments;
  }
}
