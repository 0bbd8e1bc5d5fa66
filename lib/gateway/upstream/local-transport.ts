import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { LIST_LIMITS } from '@/lib/audit/collect/limits';
import { SandboxTransport } from '@/lib/audit/collect/mcp/stdio-transport';
import type { Sandboxed } from '@/lib/audit/collect/sandbox/supervise';
import { connectionLost } from './failures';

const ALLOWANCE_MS = 1000;

/** An audit's stdio transport, made to last: what it allows for a whole listing is allowed for each second. */
export class LocalTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  hasAnswered = false;
  private readonly pipes: SandboxTransport;

  constructor(
    private readonly child: Sandboxed,
    /** Settles once the server, its network and its place among the running ones are gone. */
    private readonly gone: Promise<unknown>,
  ) {
    const flooded = new AbortController();
    const fail = (): void => {
      flooded.abort();
      void child.stop('it sent too much at once');
    };
    this.pipes = new SandboxTransport(child, { signal: flooded.signal, fail });
    this.pipes.onmessage = (message) => {
      this.hasAnswered = true;
      this.onmessage?.(message);
    };
    const renewal = setInterval(() => this.pipes.renewLimits(), ALLOWANCE_MS).unref();
    void child.ended.then(() => clearInterval(renewal));
  }

  async start(): Promise<void> {
    await this.pipes.start();
    void this.gone.then(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.child.stdin.writableLength > LIST_LIMITS.bytes) await this.child.stop('it stopped reading its input');
    if (this.child.ending()) throw connectionLost();
    this.pipes.renewLimits();
    await this.pipes.send(message);
  }

  async close(): Promise<void> {
    await this.child.stop();
    await this.gone;
  }
}
