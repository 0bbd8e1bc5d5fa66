import { freePort } from '@/cli/launcher/ports';
import { eventually, findOnPath, startChild, type Child } from '@/cli/launcher/processes';

export const REDIS_SERVER = findOnPath('redis-server') ?? findOnPath('valkey-server');

export interface Redis {
  url: string;
  /** It comes back empty. */
  restart(): Promise<void>;
  stop(): Promise<unknown>;
}

/** On loopback, and with nothing saved. */
export async function startRedis(): Promise<Redis> {
  const port = await freePort();
  async function start(): Promise<Child> {
    const child = startChild(REDIS_SERVER ?? 'redis-server', [
      '--bind',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--save',
      '',
    ]);
    if (await eventually(() => child.output().includes('Ready to accept'), 45_000)) return child;
    throw new Error(`Redis did not start: ${child.output()}`);
  }
  let server = await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    restart: async () => void (server = await server.stop().then(start)),
    stop: () => server.stop(),
  };
}
