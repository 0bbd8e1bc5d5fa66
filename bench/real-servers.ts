// Lists published npm servers through the engine, in the sandbox. Needs the configured npm registry.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { collect } from '@/lib/audit/collect/collect';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { settingsSchema } from '@/lib/audit/model/launch';
import type { Collection } from '@/lib/audit/model/snapshot';
import { printHeader, printRow } from './figures';

interface RealServer {
  name: string;
  version: string;
  args?: string[];
  envNames?: string[];
  /** Null for one that cannot list its tools without a network. */
  tools: number | null;
}

const SERVERS: RealServer[] = [
  { name: '@modelcontextprotocol/server-everything', version: '2026.8.31', tools: 13 },
  { name: '@modelcontextprotocol/server-memory', version: '2026.8.31', tools: 9 },
  { name: '@modelcontextprotocol/server-filesystem', version: '2026.8.31', args: ['{work}'], tools: 14 },
  { name: '@upstash/context7-mcp', version: '4.7.1', tools: 2 },
  { name: '@playwright/mcp', version: '0.0.86', tools: 25 },
  { name: '@sentry/mcp-server', version: '0.36.0', envNames: ['SENTRY_ACCESS_TOKEN'], tools: 22 },
  { name: '@supabase/mcp-server-supabase', version: '0.13.0', envNames: ['SUPABASE_ACCESS_TOKEN'], tools: null },
];

const cacheDir = await mkdtemp(path.join(tmpdir(), 'gatehouse-bench-'));

async function timed(server: RealServer, pin: CollectOptions['pin']): Promise<Collection & { seconds: string }> {
  const { name, version, args, envNames } = server;
  const settings = settingsSchema.parse({ source: { type: 'npm', name, version, args }, envNames });
  const credentials = { env: {}, headers: {}, inline: {} };
  const started = performance.now();
  const collection = await collect(
    { name, settings, credentials, exposedSecrets: [], savedCatalogue: null },
    { cacheDir, timeoutMs: 60_000, allowedRanges: [], allowedRoots: [], hiddenPaths: [], surface: 'cli', pin },
  );
  return { ...collection, seconds: `${((performance.now() - started) / 1000).toFixed(1)} s` };
}

try {
  printHeader('Server', 'Tools', 'Protocol', 'First audit', 'Pinned and cached');
  const notes: string[] = [];
  for (const server of SERVERS) {
    const first = await timed(server, null);
    const lockfile = first.snapshot?.artifact?.lockfile;
    const again = lockfile ? await timed(server, { version: server.version, lockfile }) : null;
    const tools = first.snapshot && !first.failure ? first.snapshot.tools.length : null;
    const protocol = first.snapshot?.listing.protocolVersion;
    printRow(`${server.name}@${server.version}`, tools ?? 'incomplete', protocol, first.seconds, again?.seconds);
    if (first.failure) notes.push(`${server.name} (${first.failure.code}): ${first.failure.message}`);
    const asExpected = tools === server.tools && first.failure?.code !== 'install-failed';
    if (!asExpected || again?.snapshot?.digest !== first.snapshot?.digest) {
      notes.push(`${server.name}: expected ${server.tools ?? 'no'} tools, and the same digest twice.`);
      process.exitCode = 1;
    }
  }
  console.log(`\n${notes.join('\n\n')}`);
} finally {
  await rm(cacheDir, { recursive: true, force: true });
}
