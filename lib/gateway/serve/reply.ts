import type { ServerResponse } from 'node:http';
import { MEGABYTE } from '@/lib/audit/collect/limits';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { RpcError } from '../rpc';

const KEEP_ALIVE_MS = 15_000;
/** A client that has stopped reading is dropped, so that it cannot fill memory. */
const MAX_UNREAD_BYTES = 32 * MEGABYTE;

export type RequestId = string | number;

/** One HTTP response: plain JSON if the answer is all there is, and otherwise an event stream. */
export class Reply {
  private streaming = false;
  private readonly keepAlive: NodeJS.Timeout;

  constructor(readonly response: ServerResponse) {
    // A long wait becomes a stream too, because proxies and clients give up on a silent response.
    this.keepAlive = setInterval(() => this.write(': keep-alive\n\n'), KEEP_ALIVE_MS).unref();
    response.once('close', () => clearInterval(this.keepAlive));
  }

  get open(): boolean {
    return !this.response.writableEnded && !this.response.destroyed;
  }

  onClose(listener: () => void): void {
    if (this.response.destroyed) listener();
    else this.response.once('close', listener);
  }

  /** Calls back if the client leaves before the end. */
  onHangUp(listener: () => void): void {
    this.onClose(() => void (this.response.writableEnded || listener()));
  }

  /** Becomes a stream now, for a client that waits for the headers. */
  begin(): void {
    this.write(': open\n\n');
  }

  private write(frame: string): void {
    if (!this.open) return;
    if (!this.streaming) {
      const unbuffered = { 'cache-control': 'no-cache, no-transform', 'x-accel-buffering': 'no' };
      this.response.writeHead(200, { 'content-type': 'text/event-stream', ...unbuffered });
      this.streaming = true;
    }
    if (this.response.writableLength > MAX_UNREAD_BYTES) this.response.destroy();
    else this.response.write(frame);
  }

  send(message: JsonObject): void {
    this.write(`event: message\ndata: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  }

  /** Sends the last message, if there is one. The status counts only until a stream has begun. */
  end(message?: JsonObject, status = 200): void {
    if (!this.open) return;
    if (this.streaming) {
      if (message) this.send(message);
      return void this.response.end();
    }
    const body = message ? JSON.stringify({ jsonrpc: '2.0', ...message }) : '';
    const type = message && { 'content-type': 'application/json' };
    this.response.writeHead(status, { ...type, 'content-length': Buffer.byteLength(body) }).end(body);
  }

  notify(method: string, params: JsonObject): void {
    this.send({ method, params });
  }

  fail(id: RequestId | null, error: RpcError, status = 200): void {
    this.end({ id, error }, status);
  }
}
