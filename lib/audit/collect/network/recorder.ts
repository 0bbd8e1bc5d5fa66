import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { MEGABYTE } from '../limits';
import type { Traffic } from './network';

/** Between two drains. A host's first record has room of its own, so that a flood to one host cannot hide another. */
const LIMITS = { records: 2000, bytes: 32 * MEGABYTE, hosts: 2000, lateBytes: 4096 };
const QUIET_MS = 150;
const SETTLE_MS = 1000;

/** Keeps a bounded record of traffic. */
export class Recorder {
  private records: Traffic[] = [];
  private bytes = 0;
  private readonly seen = new Set<string>();
  private readonly arriving = new Set<object>();
  private lastArrival = 0;

  /** Notes that something has begun to arrive, until the returned function is called. */
  expect(): () => void {
    const token = {};
    this.arriving.add(token);
    this.lastArrival = performance.now();
    return () => void this.arriving.delete(token);
  }

  add(traffic: Traffic): void {
    const key = `${traffic.type} ${traffic.host}`;
    const first = !this.seen.has(key) && this.seen.size < LIMITS.hosts;
    if (first) this.seen.add(key);
    if (traffic.type === 'lookup') {
      if (first) this.records.push(traffic);
    } else if (this.records.length < LIMITS.records && this.bytes < LIMITS.bytes) {
      this.records.push(traffic);
      this.bytes +=
        traffic.type === 'stream'
          ? traffic.data.length
          : traffic.url.length + traffic.headers.length + traffic.body.length;
    } else if (first) this.records.push(cut(traffic));
  }

  /** Waits a moment for what is on its way, such as a request that the server sent without awaiting it. */
  async drain(): Promise<Traffic[]> {
    const until = performance.now() + SETTLE_MS;
    // The second turn follows a whole poll of the sockets.
    await nextTurn();
    await nextTurn();
    while (this.arriving.size > 0 && performance.now() < Math.min(until, this.lastArrival + QUIET_MS)) await sleep(2);
    this.seen.clear();
    this.bytes = 0;
    return this.records.splice(0);
  }
}

/** Copies, because a slice keeps the whole alive. */
function cut(traffic: Exclude<Traffic, { type: 'lookup' }>): Traffic {
  const start = (data: Buffer | string): Buffer => Buffer.from(Buffer.from(data).subarray(0, LIMITS.lateBytes));
  if (traffic.type === 'stream') return { ...traffic, data: start(traffic.data) };
  const { url, headers, body } = traffic;
  return { ...traffic, url: start(url).toString(), headers: start(headers).toString(), body: start(body) };
}
