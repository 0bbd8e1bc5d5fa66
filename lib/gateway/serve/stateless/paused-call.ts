import { randomUUID } from 'node:crypto';
import { isObject, memberOf, type JsonObject } from '@/lib/audit/snapshot/json';
import { MINUTE } from '@/lib/platform/clock';
import { cancelled } from '../../upstream/failures';
import type { Reply } from '../reply';

const RETURN_WAIT_MS = 10 * MINUTE;
export const STATE_PREFIX = 'gatehouse-paused:';

interface Question {
  request: JsonObject;
  answer(result: JsonObject): void;
}

/**
 * A stateless client's call to a server with sessions. Such a server asks in mid-call, and such a client can only be
 * told to come back, so the call waits here between the client's requests.
 */
export class PausedCall {
  readonly stop = new AbortController();
  /** Of the client's latest request. */
  reply: Reply | undefined;
  private done: Promise<JsonObject> | undefined;
  private readonly questions = new Map<string, Question>();
  private asked = 0;
  private wake = (): void => {};
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly paused: Map<string, PausedCall>) {}

  ask(method: string, params: JsonObject): Promise<JsonObject> {
    return new Promise((answer, reject) => {
      this.questions.set(`question-${++this.asked}`, { request: { method, params }, answer });
      this.done?.then(reject, reject);
      this.wake();
    });
  }

  start(reply: Reply, run: () => Promise<JsonObject>): Promise<JsonObject> {
    this.reply = reply;
    this.done = run();
    return this.resume(reply, null);
  }

  /** Passes on the answers, and waits for the result or the next question. Each state is good once. */
  async resume(reply: Reply, answers: unknown): Promise<JsonObject> {
    clearTimeout(this.timer);
    this.reply = reply;
    reply.onHangUp(() => this.stop.abort(cancelled()));
    for (const [key, { answer }] of this.questions) {
      const given = memberOf(answers, key);
      if (isObject(given) && this.questions.delete(key)) answer(given);
    }
    const asked = new Promise<null>((resolve) => (this.wake = () => resolve(null)));
    if (this.questions.size > 0) this.wake();
    const result = await Promise.race([this.done, asked]);
    if (result) return result;

    const requestState = STATE_PREFIX + randomUUID();
    this.paused.set(requestState, this);
    this.timer = setTimeout(
      () => (this.paused.delete(requestState), this.stop.abort(cancelled())),
      RETURN_WAIT_MS,
    ).unref();
    const inputRequests = Object.fromEntries([...this.questions].map(([key, { request }]) => [key, request]));
    return { resultType: 'input_required', inputRequests, requestState };
  }
}
