import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { CollectError } from '../collect-error';
import { LIST_LIMITS, tooMuchOutput } from '../limits';
import type { Sandboxed } from '../sandbox/supervise';
import type { Deadline } from './deadline';

const MAX_MESSAGES = 20_000;
const BANNER_CHARS = 16_384;

/** JSON-RPC over a sandboxed process's pipes. The SDK's own transport would start the process itself, unconfined. */
export class SandboxTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** The start of whatever was not JSON-RPC. */
  banner = '';
  private partial = '';
  private bytes = 0;
  private messages = 0;

  constructor(
    private readonly child: Sandboxed,
    private readonly deadline: Pick<Deadline, 'signal' | 'fail'>,
  ) {}

  get stderr(): string {
    return this.child.stderr();
  }

  /** Each tool call gets the allowance of a whole listing. An unfinished line still counts. */
  renewLimits(): void {
    this.bytes = this.partial.length;
    this.messages = 0;
  }

  async start(): Promise<void> {
    this.child.stdout.setEncoding('utf8').on('data', (chunk: string) => this.read(chunk));
    void this.child.ended.then(() => this.onclose?.());
  }

  private read(chunk: string): void {
    this.bytes += Buffer.byteLength(chunk);
    if (this.bytes > LIST_LIMITS.bytes) this.deadline.fail(tooMuchOutput());
    const lines = chunk.split('\n');
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop() ?? '';
    for (const line of lines) {
      if (this.deadline.signal.aborted) return;
      const message = this.parse(line);
      if (message) this.onmessage?.(message);
      else if (this.banner.length < BANNER_CHARS && line.length < BANNER_CHARS) this.banner += `${line}\n`;
    }
  }

  private parse(line: string): JSONRPCMessage | null {
    // A banner without a line break runs into the first message.
    const start = line.indexOf('{');
    if (start < 0 || !line.includes('"jsonrpc"')) return null;
    if (++this.messages > MAX_MESSAGES) {
      const message = `The server sent more than ${MAX_MESSAGES} messages and was stopped.`;
      this.deadline.fail(new CollectError('too-large', message));
    }
    try {
      const message = JSON.parse(line.slice(start));
      const malformed = 'result' in message && (message.result === null || typeof message.result !== 'object');
      return malformed ? { ...message, result: {} } : message;
    } catch {
      return null;
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    await this.child.stop();
  }
}
