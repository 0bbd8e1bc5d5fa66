// Times the official client calling one server directly and through the gateway, turn about in the same run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { db } from '@/lib/platform/db';
import { adopt, connect, editRules } from '@/test/gateway/through-gateway';
import { person } from '@/test/portal/caller';
import { median, printMachine } from '../figures';
import { withGateway, type Installation } from './with-gateway';

const [CALLERS, ROUNDS, CALLS_A_ROUND, ROUND_MS] = [32, 5, 300, 2000];
const RULES = {
  limits: { callsPerMinute: 1e9, records: 1e9 },
  tools: [{ tool: 'get_record', arguments: [{ argument: 'record_id', kind: 'id', allow: ['rec-*'] }] }],
};

type Client = Awaited<ReturnType<typeof connect>>;
const made = new Map<Client, number>();
let nextId = 0;

async function call(client: Client): Promise<number> {
  const [id, began] = [`rec-${++nextId}`, performance.now()];
  const said = await client.say('get_record', { record_id: id });
  if (!said.includes(id)) throw new Error(`A call failed: ${said}`);
  made.set(client, (made.get(client) ?? 0) + 1);
  return performance.now() - began;
}

async function latencies([client]: Client[]): Promise<number[]> {
  const times = [];
  while (client && times.length < CALLS_A_ROUND) times.push(await call(client));
  return times;
}

async function callsASecond(clients: Client[]): Promise<number[]> {
  const [before, began] = [nextId, performance.now()];
  const keepCalling = async (client: Client): Promise<void> => {
    while (performance.now() - began < ROUND_MS) await call(client);
  };
  await Promise.all(clients.map(keepCalling));
  return [((nextId - before) * 1000) / (performance.now() - began)];
}

/** The medians for each side, after a round that warms both up. */
async function compare(
  measure: (clients: Client[]) => Promise<number[]>,
  direct: Client[],
  through: Client[],
): Promise<[number, number]> {
  const [plain, guarded]: [number[][], number[][]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    plain.push(await measure(direct));
    guarded.push(await measure(through));
  }
  return [median(plain.slice(1).flat()), median(guarded.slice(1).flat())];
}

async function measureEra({ fleet, gatewayUrl, defer }: Installation, era: 'legacy' | 'modern'): Promise<void> {
  const args = ['--import', join(CHECKOUT, 'bin/typescript.mjs'), join(import.meta.dirname, 'records-server.ts'), era];
  const upstream = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  defer(() => upstream.kill());
  const url = String(await once(upstream.stdout, 'data')).trim();
  const server = await adopt(fleet, url, {}, 'production');
  const [direct, through]: [Client[], Client[]] = [[], []];
  while (direct.length < CALLERS) {
    const { token } = await (await person('viewer')).call('POST /gateway-tokens', { name: 'Bench' });
    direct.push(await connect(url, null, era));
    through.push(await connect(`${gatewayUrl}/mcp/${server.name}`, token, era));
  }

  for (const [label, rules] of Object.entries({ 'default rules': {}, 'limits and an id list': RULES })) {
    await editRules(fleet, server, rules);
    await sleep(5000);
    const [plain, guarded] = await compare(callsASecond, direct, through);
    const [quick, slow] = await compare(latencies, direct, through);
    console.log(`${era}, ${label}`);
    console.log(
      `  one caller: ${quick.toFixed(2)} ms direct, ${slow.toFixed(2)} ms through, ${(slow - quick).toFixed(2)} ms added (at most 5)`,
    );
    console.log(
      `  ${CALLERS} callers: ${plain.toFixed(0)}/s direct, ${guarded.toFixed(0)}/s through, ${((100 * guarded) / plain).toFixed(0)}% (at least 33%)`,
    );
  }
  await Promise.all([...direct, ...through].map((client) => client.close()));
  await sleep(1000);
  const sent = through.reduce((sum, client) => sum + (made.get(client) ?? 0), 0);
  const stored = await db().callEvent.count({ where: { serverId: server.id, outcome: 'ok' } });
  console.log(`  ${stored} events stored for ${sent} calls`);
  if (stored !== sent) process.exitCode = 1;
}

await withGateway(async (installation) => {
  printMachine();
  for (const era of ['modern', 'legacy'] as const) await measureEra(installation, era);
});
