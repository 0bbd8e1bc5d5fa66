import pg from 'pg';

/** A lost connection already rejects the running query. Unheard, the event would also end the process. */
class Client extends pg.Client {
  constructor(settings?: string | pg.ClientConfig) {
    super(settings);
    this.on('error', () => {});
  }
}

export interface ConnectionSettings {
  /** For a pool, which listens only to the connections that it has not lent out. */
  Client: typeof Client;
  connectionString: string;
  options: string;
  connectionTimeoutMillis: number;
}

/** Settings for the pg driver, in UTC. `options` moves out of the address, where it would override ours and BullMQ's. */
export function connectionSettings(databaseUrl: string): ConnectionSettings {
  const url = new URL(databaseUrl);
  const given = url.searchParams.get('options');
  if (given !== null) url.searchParams.delete('options');
  return {
    Client,
    connectionString: url.href,
    options: `${given ?? ''} -c TimeZone=UTC`.trim(),
    connectionTimeoutMillis: 20_000,
  };
}

/** Runs `use` on a connection of its own, outside any pool. */
export async function withConnection<T>(databaseUrl: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new Client(connectionSettings(databaseUrl));
  try {
    await client.connect();
    return await use(client);
  } finally {
    await client.end();
  }
}

/** For what a live call waits on: it gives up within seconds, and Prisma's queries never take its connections. */
export function impatientPool(databaseUrl: string, max: number, onError: (error: Error) => void): pg.Pool {
  const timeout = 5000;
  return new pg.Pool({
    ...connectionSettings(databaseUrl),
    ...{ max, idleTimeoutMillis: 60_000, allowExitOnIdle: true },
    ...{ connectionTimeoutMillis: timeout, statement_timeout: timeout, query_timeout: timeout + 1000 },
  }).on('error', onError);
}
