import type { Transport } from '@modelcontextprotocol/client';
import type { Credentials } from '@/lib/audit/model/launch';
import type { Caller } from '../callers/caller';
import type { Route } from '../route';

export interface UpstreamRequest {
  route: Route;
  /** The only caller whose messages the connection will carry. */
  caller: Caller;
  credentials: Credentials;
  /** Aborts when the connection is no longer wanted. */
  signal: AbortSignal;
}

/**
 * Opens one connection to the approved revision, and returns it not yet started. The gateway does the handshake, in
 * the era that the approved snapshot was listed in. It calls `close` when the session ends, idles or loses its
 * approval; the transport calls `onclose` when the server has gone. A rejection with an AppError, a CollectError or an
 * OutboundError is shown to the caller, so its message must hold no secret.
 */
export type Upstream = (request: UpstreamRequest) => Promise<Transport>;
