import { once } from 'node:events';
import { config } from '@/lib/platform/config';
import { messageOf } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';
import { withConnection } from '@/lib/platform/postgres-connection';
import { rest } from '@/lib/platform/wait';
import { claimChannels, serveChannel } from './deliver';
import { WAKE_UP } from './outbox';

/** For retries that fall due, and for a pooler that passes on no notifications. */
const POLL_MS = 1000;
const RECONNECT_MS = 5000;

async function listen(wake: () => void, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await withConnection(config().databaseUrl, async (client) => {
      client.on('notification', wake);
      await client.query(`LISTEN ${WAKE_UP}`);
      await once(client, 'end', { signal });
    }).catch((error: unknown) => log.debug(`No longer listening for alerts: ${messageOf(error)}`));
    await rest(RECONNECT_MS, signal);
  }
}

/** Delivers until the signal fires, then finishes the attempts in hand. Channels do not wait for each other. */
export async function runDelivery(signal: AbortSignal): Promise<void> {
  const inHand = new Set<Promise<void>>();
  const report = (error: unknown): void => log.error({ err: error }, 'Could not deliver alerts');
  let woken = new AbortController();
  const wake = (): void => woken.abort();
  signal.addEventListener('abort', wake, { once: true });
  const listening = listen(wake, signal);

  while (!signal.aborted) {
    woken = new AbortController();
    for (const lease of (await claimChannels().catch(report)) ?? []) {
      const serving: Promise<void> = serveChannel(lease, signal)
        .catch(report)
        .finally(() => inHand.delete(serving));
      inHand.add(serving);
    }
    await rest(POLL_MS, woken.signal);
  }
  await Promise.all([listening, ...inHand]);
}
