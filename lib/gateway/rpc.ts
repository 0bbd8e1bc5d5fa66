import { isObject, type JsonObject } from '@/lib/audit/snapshot/json';

/** An error as JSON-RPC carries it. */
export class RpcError extends Error {
  override name = 'RpcError';

  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }

  static from(sent: unknown): RpcError | null {
    if (!isObject(sent) || !Number.isSafeInteger(sent.code) || typeof sent.message !== 'string') return null;
    return new RpcError(sent.code as number, sent.message, sent.data);
  }

  toJSON(): { code: number; message: string; data?: unknown } {
    return { code: this.code, message: this.message, data: this.data };
  }
}

/** The client, as a server sees it. */
export interface Peer {
  notify(method: string, params: JsonObject): void;
  /** For sampling, elicitation and roots. */
  ask(method: string, params: JsonObject): Promise<JsonObject>;
}

/** The revision without sessions. Earlier ones are "legacy". */
export const MODERN_VERSION = '2026-07-28';
export const isModern = (version: string | null): boolean => version !== null && version >= MODERN_VERSION;
