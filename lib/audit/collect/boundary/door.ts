import { METHOD_NOT_FOUND } from '@modelcontextprotocol/client';
import type { Trial } from '@/lib/audit/model/boundary';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { isOutageStatus } from '../oauth/oauth-error';
import type { Caller } from './callers';
import { Conversation, type Dialect, type Reply } from './conversation';
import { ProbesStopped, type Wire } from './wire';

export interface Knock extends Reply {
  accepted: boolean;
  /** How many tools it was shown, when that was the whole list. */
  toolCount: number | null;
}

const NO_CONTROL = {
  skipped: 'It refused the probe, but no working credential shows that it lets anyone in. Give it one.',
};
const NOT_UNDERSTOOD = {
  notApplicable: 'It did not answer an ordinary request at this address, so a refusal would prove nothing.',
};

export const isDenied = ({ exchange }: Reply): boolean => exchange.status === 401 || exchange.status === 403;
export const isDown = ({ exchange }: Reply): boolean => exchange.status === 0 || isOutageStatus(exchange.status);

/** One server's endpoint, knocked at as different callers. */
export class Door {
  /** Someone who is let in, for controls. */
  member: Caller | null = null;
  /** Of every session that was opened. Secret: only a verdict on them is stored. */
  readonly sessionIds: string[] = [];

  /** `dialects` are tried in turn, until the server has answered one. */
  constructor(
    private readonly wire: Wire,
    public dialects: Dialect[],
    private readonly snapshot: Snapshot | null,
  ) {}

  /** Greets the server as `opener`, and with a `lister` also asks for its tools. Ends the session. */
  async knock(opener: Caller, lister?: Caller): Promise<Knock> {
    const knocks: Knock[] = [];
    for (const dialect of this.dialects) {
      const knock = await this.knockIn(dialect, opener, lister);
      if (knock.accepted) this.dialects = [dialect];
      if (knock.accepted || isDenied(knock) || knock.failure) return knock;
      knocks.push(knock);
    }
    return knocks.find(isDown) ?? knocks.reduce((first) => first);
  }

  list(caller: Caller): Promise<Knock> {
    return this.knock(caller, caller);
  }

  private async knockIn(dialect: Dialect, opener: Caller, lister?: Caller): Promise<Knock> {
    const conversation = new Conversation(this.wire, dialect, opener);
    try {
      let reply = await conversation.greet();
      if (reply.result && conversation.sessionId) this.sessionIds.push(conversation.sessionId);
      if (reply.result && lister && dialect !== 'modern') reply = await conversation.list(lister);
      const { result, errorCode, exchange } = reply;
      const tools = Array.isArray(result?.tools) ? result.tools : null;
      const toolCount = tools && result?.nextCursor === undefined ? tools.length : null;
      if (exchange.rpc !== 'tools/list') return { ...reply, toolCount, accepted: result !== undefined };
      // Some servers turn a caller away with an empty list, and one that has no tools may not know the method.
      const accepted = this.snapshot?.tools.length
        ? Boolean(tools?.length)
        : tools !== null || (errorCode === METHOD_NOT_FOUND && this.snapshot !== null);
      return { ...reply, toolCount, accepted };
    } finally {
      await conversation.end();
    }
  }

  /** Null when the member is let in. Stops the probes when the server has gone away. */
  async control(member = this.member): Promise<Unobserved | null> {
    if (!member) return NO_CONTROL;
    const knock = await this.knock(member);
    if (knock.accepted) return null;
    if (!isDown(knock) && !isDenied(knock)) return NOT_UNDERSTOOD;
    const answer = knock.failure ?? `It answered HTTP ${knock.exchange.status}.`;
    throw new ProbesStopped(`An ordinary request failed during the probes, so no refusal counts. ${answer}`);
  }

  /**
   * What a knock proves. A refusal needs a control after it. Many servers crash on a bad token, so an error counts as
   * a refusal too, but only if it comes again after the control.
   */
  async judge(knock: Knock, again: () => Promise<Knock>, member = this.member): Promise<Trial | Unobserved> {
    const doubt = knock.accepted ? null : await this.control(member);
    if (doubt) return isDown(knock) && !member ? outageOf(knock) : doubt;
    const { accepted, exchange } = isDown(knock) ? await again() : knock;
    return { accepted, exchange };
  }

  async trial(attempt: () => Promise<Knock>, member = this.member): Promise<Trial | Unobserved> {
    return this.judge(await attempt(), attempt, member);
  }
}

function outageOf({ failure, exchange }: Reply): Unobserved {
  return { skipped: failure ?? `The server answered HTTP ${exchange.status}. Try again later.` };
}
