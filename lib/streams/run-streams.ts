import { log } from '@/lib/platform/log';
import { rest } from '@/lib/platform/wait';
import { claimStreams, serveStream } from './serve-stream';

const POLL_MS = 2000;

/** Streams until the signal fires, then finishes the requests in hand. Streams do not wait for each other. */
export async function runStreams(signal: AbortSignal): Promise<void> {
  const report = (error: unknown): void => log.error({ err: error }, 'Could not stream records');
  const serving = new Set<Promise<unknown>>();
  while (!signal.aborted) {
    const leases = (await claimStreams().catch(report)) ?? [];
    const round = Promise.all(leases.map((lease) => serveStream(lease, signal).catch(report)));
    serving.add(round);
    void round.then(() => serving.delete(round));
    await rest(POLL_MS, signal);
  }
  await Promise.all(serving);
}
