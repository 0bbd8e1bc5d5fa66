import type { BehaviourEvent, Call, Carried, Step } from '@/lib/audit/model/behaviour';
import { shorten } from '@/lib/audit/text/shorten';
import type { Answer } from './answer';
import type { Arguments, Context } from './context';
import { withinLimits } from './fit-record';

/** Valid calls' results are scanned for instructions, so more of them is kept. */
const CHARS = { validResult: 16_000, result: 1200, arguments: 2000, argument: 400, log: 3000 };
const EVENTS = 100;
/** Read past a cut, so that a marker or a secret on the edge is still replaced whole. */
const MARGIN = 2048;

export type Asked = Pick<Call, 'tool' | 'probe' | 'unlisted' | 'internet'> & { args: Arguments };

/** Turns what happened into bounded, stable steps. */
export class Recorder {
  readonly steps: Step[] = [];
  private readonly validCalls = new Set<string>();

  constructor(private readonly context: Pick<Context, 'world' | 'redactor'>) {}

  startUp(label: string, events: BehaviourEvent[], log: string): void {
    this.steps.push(this.step('start-up', label, null, events, log));
  }

  call({ args, ...asked }: Asked, answer: Answer, events: BehaviourEvent[], log: string): void {
    const sent = JSON.stringify(args);
    const brief = JSON.stringify(args, (_, value: unknown) => {
      if (Array.isArray(value)) return value.slice(0, 20);
      return typeof value === 'string' ? this.clean(value, CHARS.argument) : value;
    });
    const call: Call = {
      ...asked,
      arguments: shorten(brief, CHARS.arguments),
      outcome: answer.outcome,
      result: this.ends(answer.text, asked.probe ? CHARS.result : CHARS.validResult),
      returned: this.carriedBeyond(answer.whole, sent),
    };
    const step = this.step('call', asked.tool, call, events, log, sent);
    // Valid calls are repeated to restore state, which is news only when it goes differently.
    const key = asked.probe ? null : JSON.stringify(step);
    if (key !== null && this.validCalls.has(key)) return;
    if (key !== null) this.validCalls.add(key);
    this.steps.push(step);
  }

  private step(
    phase: Step['phase'],
    label: string,
    call: Call | null,
    events: BehaviourEvent[],
    log: string,
    sent = '',
  ): Step {
    const logged = this.carriedBeyond(log, sent);
    const step = { phase, label, call, events, omittedEvents: 0, log: this.ends(log.trim(), CHARS.log), logged };
    return withinLimits(step, { events: EVENTS });
  }

  private carriedBeyond(text: string, sent: string): Carried {
    const found = text === '' ? { decoys: [], credentials: [] } : this.context.world.carriedIn(text);
    if (found.decoys.length + found.credentials.length === 0) return found;
    const echoed = this.context.world.carriedIn(sent);
    return {
      decoys: found.decoys.filter((decoy) => !echoed.decoys.includes(decoy)),
      credentials: found.credentials.filter((name) => !echoed.credentials.includes(name)),
    };
  }

  private scrub(text: string): string {
    return this.context.redactor.json(this.context.world.stable(text));
  }

  private clean(text: string, max: number): string {
    return shorten(this.scrub(text.slice(0, max + MARGIN)), max);
  }

  /** The end matters too: an added instruction or a dying message comes last. */
  private ends(text: string, max: number): string {
    if (text.length <= max) return this.scrub(text);
    const tail = Math.floor(max / 3);
    const end = this.scrub(text.slice(-tail - MARGIN)).slice(-tail);
    return `${this.clean(text, max - tail - 1)}\n${end.toWellFormed()}`;
  }
}
