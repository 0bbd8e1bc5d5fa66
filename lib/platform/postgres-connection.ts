import pg from 'pg';

export interface ConnectionSettings {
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
    connectionString: url.href,
    options: `${given ?? ''} -c TimeZone=UTC`.trim(),
    connectionTimeoutMillis: 20_000,
  };
}

/** Runs `use` on a connection of its own, outside any pool. */
export async function withConnection<T>(databaseUrl: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client(connectionSettings(databaseUrl));
  // A lost connection already rejects the running query; unheard, the event would end the process.
  client.on('error', () => {});
  try {
    await client.connect();
    return await use(client);
  } finally {
    await client.end();
  }
}
