import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { CHECKOUT } from '@/cli/launcher/checkout';
import type { SeenRequest } from '@/test/fixtures/http-server';
import type { Defer } from '../installation';
import type { Order, Reply } from './fleet-process';

export interface RemoteFleet {
  urlOf(server: number): string;
  poison(server: number): Promise<unknown>;
  /** Makes every nth server take requests and never answer. 0 ends that. */
  hangEvery(nth: number): Promise<unknown>;
  /** What the servers were sent since the last call. */
  takeRequests(): Promise<SeenRequest[]>;
}

export async function startRemoteFleet(defer: Defer): Promise<RemoteFleet> {
  const child = fork(join(CHECKOUT, 'bench/scale/fleet-process.ts'));
  defer(() => child.kill());
  const next = async (): Promise<Reply> => (await once(child, 'message'))[0];
  const ask = (order: Order): Promise<Reply> => (child.send(order), next());
  const { urls = [] } = await next();
  return {
    urlOf: (server) => `${urls[server % urls.length]}/${server}`,
    poison: (server) => ask({ poison: server }),
    hangEvery: (nth) => ask({ hangEvery: nth }),
    takeRequests: async () => (await ask('take-requests')).requests ?? [],
  };
}

/** The bare client: sends each server its requests again with `fetch`, in order, and only reads the replies. */
export async function replay(requests: SeenRequest[], concurrency: number): Promise<void> {
  const conversations = new Map<string | number, SeenRequest[]>();
  requests.forEach((request, at) => {
    const key = request.url.startsWith('/mcp/') ? request.url : at;
    conversations.set(key, [...(conversations.get(key) ?? []), request]);
  });
  await pLimit(concurrency).map(conversations.values(), async (sent) => {
    let session = '';
    for (const { url: path, httpMethod, headers: seen, body } of sent) {
      const url = new URL(path, `http://127.0.0.1:${seen.host?.split(':')[1]}`);
      const headers = new Headers(seen as Record<string, string>);
      for (const name of ['host', 'connection', 'content-length']) headers.delete(name);
      // `fetch` cannot send a foreign Host, so a foreign Origin earns the same refusal.
      if (seen.host !== url.host) headers.set('origin', `http://${seen.host}`);
      if (headers.has('mcp-session-id')) headers.set('mcp-session-id', session);
      const response = await fetch(url, { method: httpMethod, headers, body: body && JSON.stringify(body) });
      session = response.headers.get('mcp-session-id') ?? session;
      await response.text();
    }
  });
}
