import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { flushEvents } from '@/lib/calls/writer';
import { startGateway, type RunningGateway } from '@/lib/gateway/serve/start-gateway';
import { db } from '@/lib/platform/db';
import type { Era } from '@/test/fixtures/sdk-server';
import type { Caller } from '@/test/portal/caller';
import type { Fleet } from '@/test/portal/fleet';
import { adopt, connect } from './through-gateway';
import { startUpstream } from './upstream';

export const tokenOf = async (who: Caller): Promise<string> =>
  (await who.call('POST /gateway-tokens', { name: 'Laptop' })).token;

/** One gateway for the file, in this process. */
export function useGateway(fleet: Fleet) {
  const gateway = {} as RunningGateway;
  beforeAll(async () => void Object.assign(gateway, await startGateway({ host: '127.0.0.1', port: 0 })));
  afterAll(() => gateway.close());

  /** An adopted upstream, and ways to call it as its owner. */
  async function served(era: Era = 'modern') {
    const upstream = await startUpstream(era);
    onTestFinished(upstream.close);
    const { id, name } = await adopt(fleet, upstream.url);
    const [url, token] = [`${gateway.url}/mcp/${name}`, await tokenOf(fleet.owner)];
    async function client(as: 'legacy' | 'modern' = 'modern', headers = {}, at = url) {
      const connected = await connect(at, token, as, headers);
      onTestFinished(() => connected.close());
      return connected;
    }
    async function events() {
      await flushEvents();
      return db().callEvent.findMany({ where: { serverId: id }, orderBy: [{ at: 'asc' }, { seq: 'asc' }] });
    }
    return { id, name, url, token, upstream, client, events };
  }
  return Object.assign(gateway, { served });
}
