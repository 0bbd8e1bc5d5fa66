import { METHODS } from 'node:http';
import type { Socket } from 'node:net';

export type Protocol = 'tls' | 'http' | 'other';

const TLS_HANDSHAKE = 0x16;
const REQUEST_STARTS = METHODS.map((method) => `${method} `);

/** Null while the bytes so far could still become a request. */
function protocolOf(start: Buffer): Protocol | null {
  if (start[0] === TLS_HANDSHAKE) return 'tls';
  const text = start.toString('latin1', 0, 16);
  if (REQUEST_STARTS.some((method) => text.startsWith(method))) return 'http';
  return REQUEST_STARTS.some((method) => method.startsWith(text)) ? null : 'other';
}

/** Tells the protocol from a connection's first bytes, and leaves it paused. Silence counts as 'other'. */
export function sniff(socket: Socket, patienceMs: number): Promise<{ protocol: Protocol; start: Buffer }> {
  return new Promise((resolve) => {
    let start = Buffer.alloc(0);
    const finish = (protocol: Protocol): void => {
      clearTimeout(timer);
      socket.pause().off('data', read).off('close', giveUp);
      resolve({ protocol, start });
    };
    const giveUp = (): void => finish('other');
    const read = (chunk: Buffer): void => {
      start = Buffer.concat([start, chunk]);
      const protocol = protocolOf(start);
      if (protocol) finish(protocol);
    };
    // After one more poll, in case it was this process that was too busy to read.
    const timer = setTimeout(() => setImmediate(giveUp), patienceMs);
    socket.on('data', read).on('close', giveUp);
  });
}
