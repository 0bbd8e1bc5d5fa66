import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '@/lib/platform/errors';

const START_TIMEOUT_MS = 60_000;
const HEAP_MB = 1024;
const LOADER = '../../../bin/load.mjs';

/** A thread whose module posts one message when it has loaded, and then one for each that it gets. */
class Thread {
  private readonly worker: Worker;
  private readonly ready: Promise<unknown>;
  private readonly ended = new AbortController();

  constructor(entry: URL) {
    const loader = new URL(LOADER, import.meta.url);
    this.worker = new Worker(`import(${JSON.stringify(loader)}).then(({ load }) => load(${JSON.stringify(entry)}))`, {
      eval: true,
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    this.worker.on('error', (error) => this.ended.abort(error));
    this.worker.on('exit', () => this.ended.abort(new Error('its thread exited')));
    this.ready = this.nextMessage();
    // `ask` reports a failed start, if anyone asks.
    this.ready.catch(() => {});
    this.worker.unref();
  }

  get alive(): boolean {
    return !this.ended.signal.aborted;
  }

  async ask(message: unknown, timeoutMs: number): Promise<unknown> {
    await this.within(this.ready, START_TIMEOUT_MS, 'its thread did not start');
    this.worker.postMessage(message);
    return this.within(this.nextMessage(), timeoutMs, 'it did not finish');
  }

  private async nextMessage(): Promise<unknown> {
    const { signal } = this.ended;
    try {
      return (await once(this.worker, 'message', { signal }))[0];
    } catch (error) {
      throw new Error(messageOf(signal.reason ?? error), { cause: error });
    }
  }

  /** The timer is also what keeps the process alive while a thread works. */
  private async within(reply: Promise<unknown>, timeoutMs: number, problem: string): Promise<unknown> {
    const timer = setTimeout(() => {
      this.ended.abort(new Error(`${problem} within ${timeoutMs / 1000} s`));
      void this.worker.terminate();
    }, timeoutMs);
    try {
      return await reply;
    } finally {
      clearTimeout(timer);
      this.worker.unref();
    }
  }
}

/** Threads start on demand and are reused. One that overruns is killed, and idle ones let the process exit. */
export class ThreadPool {
  private readonly idle: Thread[] = [];
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  constructor(
    private readonly entry: URL,
    private readonly size: number,
  ) {}

  /** Starts a thread ahead of need. */
  warm(): void {
    if (this.busy + this.idle.length === 0) this.idle.push(new Thread(this.entry));
  }

  /** The deadline counts from when a thread takes the message, not from when it was queued. */
  async ask(message: unknown, timeoutMs: number): Promise<unknown> {
    if (this.busy < this.size) this.busy++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    let thread: Thread | undefined;
    try {
      thread = this.take();
      return await thread.ask(message, timeoutMs);
    } finally {
      if (thread?.alive) this.idle.push(thread);
      const next = this.waiting.shift();
      if (next) next();
      else this.busy--;
    }
  }

  private take(): Thread {
    let thread = this.idle.pop();
    while (thread && !thread.alive) thread = this.idle.pop();
    return thread ?? new Thread(this.entry);
  }
}
