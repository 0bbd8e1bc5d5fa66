// Runs the official conformance suite on one server, directly and through the gateway, and lists what is lost. Then
// runs server-everything in the sandbox behind the gateway. Takes the path of Node 22 or later, which the suite needs.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLIENT_FEATURES } from '@/lib/gateway/rules/schemas';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { startConformanceServer } from '@/test/gateway/conformance-server';
import { adopt, connect, editRules } from '@/test/gateway/through-gateway';
import { withGateway, type Installation } from './with-gateway';

const SUITE = '@modelcontextprotocol/conformance@0.2.0-alpha.12';
const EVERYTHING = 'npm:@modelcontextprotocol/server-everything@2026.8.31';
const [node = process.execPath] = process.argv.slice(2);
const run = promisify(execFile);
const folder = mkdtempSync(join(tmpdir(), 'gatehouse-conformance-'));

/** Each check's status and message, by scenario and check. */
async function checksOf(url: string, revision: string): Promise<Map<string, string>> {
  const output = mkdtempSync(join(folder, 'results-'));
  const program = join(folder, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
  const args = [program, 'server', '--url', url, '--requirements', revision, '--timeout', '10000', '-o', output];
  // It exits with 1 when a check fails.
  await run(node, args, { maxBuffer: 2 ** 26 }).catch(() => {});
  const checks = new Map<string, string>();
  for (const scenario of readdirSync(output)) {
    for (const { id, status, errorMessage = '' } of JSON.parse(
      readFileSync(join(output, scenario, 'checks.json'), 'utf8'),
    )) {
      const key = `${scenario.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, '')}: ${id}`;
      if (status !== 'INFO' && (checks.get(key) ?? 'SUCCESS') === 'SUCCESS')
        checks.set(key, `${status} ${errorMessage}`.trim());
    }
  }
  if (checks.size === 0) throw new Error('The suite did not run. Give the path of Node 22 or later as the argument.');
  return checks;
}

/** The suite cannot send a token, so this adds one and changes nothing else. */
function withToken(url: string, token: string): ReturnType<typeof listenOnLoopback> {
  return listenOnLoopback((incoming, response) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const outgoing = request(url, { method: incoming.method, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, { ...reply.headers, connection: 'close' }).flushHeaders();
      reply.pipe(response);
    });
    response.once('close', () => outgoing.destroy());
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
}

async function compare({ fleet, gatewayUrl, defer }: Installation, token: string): Promise<void> {
  for (const [era, revisions] of [
    ['legacy', ['2025-11-25']],
    ['both', ['2025-11-25', '2026-07-28']],
  ] as const) {
    const upstream = await startConformanceServer(era);
    const server = await adopt(fleet, upstream.url);
    await editRules(fleet, server, { clientFeatures: CLIENT_FEATURES });
    const front = await withToken(`${gatewayUrl}/mcp/${server.name}`, token);
    defer(() => Promise.all([front.close(), upstream.close()]));
    for (const revision of revisions) {
      const [direct, through] = [await checksOf(upstream.url, revision), await checksOf(front.origin, revision)];
      const passed = [...direct.keys()].filter((key) => direct.get(key) === 'SUCCESS');
      const lost = passed.filter((key) => through.get(key) !== 'SUCCESS');
      const pair = `A ${revision} client, and a server that the gateway reaches in the ${era === 'both' ? 'stateless' : era} era`;
      console.log(
        `${pair}: ${passed.length} of ${direct.size} checks pass directly, and ${lost.length} of those are lost`,
      );
      for (const key of lost) console.log(`  ${key}: ${through.get(key)?.slice(0, 200) ?? 'not reached'}`);
    }
  }
}

async function tryEverything({ fleet, gatewayUrl }: Installation, token: string): Promise<void> {
  const { name } = await adopt(fleet, EVERYTHING);
  for (const era of ['legacy', 'modern'] as const) {
    const client = await connect(`${gatewayUrl}/mcp/${encodeURIComponent(name)}`, token, era);
    const [tools, { prompts }, { resources }] = [
      await client.toolNames(),
      await client.listPrompts(),
      await client.listResources(),
    ];
    let steps = 0;
    const said = [
      await client.say('echo', { message: 'hello' }),
      await client.say('get-sum', { a: 2, b: 3 }),
      await client.say('get-structured-content', { location: 'Chicago' }),
      await client.say('trigger-long-running-operation', { duration: 1, steps: 3 }, { onprogress: () => steps++ }),
    ];
    const read = await Promise.all(
      resources.map(({ uri }) =>
        client.readResource({ uri }).then(
          () => 'read',
          (error: Error) => `${uri}: ${error.message}`,
        ),
      ),
    );
    await client.getPrompt({ name: 'simple-prompt' });
    console.log(
      `server-everything, ${era} client: ${tools.length} tools, ${prompts.length} prompts, ${steps} progress steps`,
    );
    console.log(`  ${read.filter((one) => one === 'read').length} of ${resources.length} resources read`);
    for (const line of [...said, ...read.filter((one) => one !== 'read')]) console.log(`  ${line}`);
    await client.close();
  }
}

await withGateway(async (installation) => {
  installation.defer(() => rmSync(folder, { recursive: true, force: true }));
  await run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--silent', SUITE]);
  const { token } = await installation.fleet.owner.call('POST /gateway-tokens', { name: 'Conformance' });
  await compare(installation, token);
  await tryEverything(installation, token);
});
