import { INTERNAL_ERROR } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '@/lib/audit/snapshot/json';
import { MINUTE } from '@/lib/platform/clock';
import { RpcError, type Peer } from '../../rpc';
import type { Reply, RequestId } from '../reply';
import { Session } from '../session';

const ANSWER_WAIT_MS = 10 * MINUTE;

/** A client that began with `initialize`. It can be asked questions, and cancels by request id. */
export class LegacySession extends Session {
  readonly stateless = false;
  readonly requests = new Map<RequestId, AbortController>();
  /** Its open GET stream. */
  stream: Reply | undefined;
  private readonly questions = new Map<unknown, (message: JsonObject) => void>();
  private asked = 0;

  ask: Peer['ask'] = (method, params) => this.askOn(this.stream, method, params);

  /** Puts a question on a stream, and gives up when that closes. */
  askOn(reply: Reply | undefined, method: string, params: JsonObject): Promise<JsonObject> {
    const unanswered = new RpcError(INTERNAL_ERROR, 'The client did not answer.');
    if (!reply?.open) return Promise.reject(unanswered);
    const id = ++this.asked;
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: JsonObject = {}): void => {
        this.questions.delete(id);
        clearTimeout(timer);
        reply.response.off('close', settle);
        if (isObject(result)) resolve(result);
        else reject(RpcError.from(error) ?? unanswered);
      };
      const timer = setTimeout(settle, ANSWER_WAIT_MS).unref();
      reply.response.once('close', settle);
      this.questions.set(id, settle);
      reply.send({ id, method, params });
    });
  }

  takeAnswer(message: JsonObject): void {
    this.questions.get(message.id)?.(message);
  }
}
