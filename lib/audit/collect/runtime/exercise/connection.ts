import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { messageOf } from '@/lib/platform/errors';
import { asCollectError } from '../../collect-error';
import { startDeadline, type RunningDeadline } from '../../mcp/deadline';
import { listCatalogue } from '../../mcp/list-catalogue';
import { openSession, type Era, type Session } from '../../mcp/session';
import { SandboxTransport } from '../../mcp/stdio-transport';
import type { Sandboxed } from '../../sandbox/supervise';
import { answerOf, type Answer } from './answer';
import type { Arguments } from './context';

const LIST_TIMEOUT_MS = 5000;
const ANCHOR_CHARS = 512;

/** One life of the server's process. */
export class Connection {
  private readonly deadline: RunningDeadline;
  private readonly transport: SandboxTransport;
  private session: Session | null = null;
  private seenErrors = '';
  calls = 0;

  constructor(
    private readonly child: Sandboxed,
    private readonly options: CollectOptions,
  ) {
    this.deadline = startDeadline(options);
    this.transport = new SandboxTransport(child, this.deadline);
  }

  async open(era: Era, clientName?: string): Promise<void> {
    this.session = await openSession(this.transport, era, this.deadline, clientName);
    this.deadline.lift();
  }

  /** Null unless the whole list was read. */
  async listTools(): Promise<unknown[] | null> {
    const { session } = this;
    if (!session || this.death()) return null;
    this.transport.renewLimits();
    const until = performance.now() + LIST_TIMEOUT_MS;
    const toolsOnly: Session = {
      ...session,
      capabilities: { tools: {} },
      list: (method, cursor) => session.list(method, cursor, Math.max(1, until - performance.now())),
    };
    const listed = await listCatalogue(toolsOnly, asCollectError).catch(() => null);
    this.options.signal?.throwIfAborted();
    return listed && !listed.cutShort ? listed.catalogue.tools : null;
  }

  async call(tool: string, args: Arguments, timeoutMs: number): Promise<Answer> {
    if (!this.session) throw new Error('The connection is not open.');
    this.calls++;
    this.transport.renewLimits();
    try {
      return answerOf(await this.session.call(tool, args, timeoutMs));
    } catch (error) {
      this.options.signal?.throwIfAborted();
      if (error instanceof ProtocolError) {
        const text = error.data === undefined ? error.message : `${error.message}\n${JSON.stringify(error.data)}`;
        return { outcome: 'refused', text, whole: text };
      }
      const death = this.death();
      if (death) return { outcome: 'crashed', text: death, whole: '' };
      const late = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
      return late
        ? { outcome: 'timeout', text: 'The server did not answer in time.', whole: '' }
        : { outcome: 'refused', text: messageOf(error), whole: '' };
    }
  }

  /** Why it can no longer be called, or null while it can. */
  death(): string | null {
    const ending = this.child.ending();
    if (ending?.exceeded) return `The server was stopped: ${ending.exceeded}.`;
    if (ending) return `The server exited (${ending.status}).`;
    return this.deadline.signal.aborted ? messageOf(this.deadline.signal.reason) : null;
  }

  get overLimit(): boolean {
    return Boolean(this.child.ending()?.exceeded);
  }

  /** Gives a process that may be on its way out the time to go. */
  async linger(ms: number): Promise<void> {
    await Promise.race([this.child.ended, sleep(ms)]);
  }

  /** What it has printed or logged since the last time. */
  takeLog(): string {
    const errors = this.child.stderr();
    const log = [this.transport.banner, addedTo(this.seenErrors, errors), this.session?.takeLog()];
    this.seenErrors = errors;
    this.transport.banner = '';
    return log.filter(Boolean).join('\n');
  }

  async close(): Promise<void> {
    this.deadline.release();
    await this.child.stop();
  }
}

/** The new end of a text that keeps only its last part. */
function addedTo(before: string, now: string): string {
  if (now.startsWith(before)) return now.slice(before.length);
  const kept = before.slice(before.indexOf(now.slice(0, ANCHOR_CHARS)));
  if (kept.length > 1 && now.startsWith(kept)) return now.slice(kept.length);
  const end = now.lastIndexOf(before.slice(-ANCHOR_CHARS));
  return end < 0 ? now : now.slice(end + ANCHOR_CHARS);
}
