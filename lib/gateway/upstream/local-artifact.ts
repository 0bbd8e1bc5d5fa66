import path from 'node:path';
import { CollectError } from '@/lib/audit/collect/collect-error';
import { prepareServer } from '@/lib/audit/collect/prepare-server';
import { requireSandbox } from '@/lib/audit/collect/sandbox/probe';
import type { SandboxSpec } from '@/lib/audit/collect/sandbox/spec';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { MINUTE } from '@/lib/platform/clock';
import { config } from '@/lib/platform/config';
import { UpstreamFailure } from './failures';
import type { UpstreamRequest } from './upstream';

const REVIEW = 'Audit the server and have it approved again.';

/** Installs exactly what was approved, and says how to start it. Nothing of any other artifact is run. */
export async function installApproved({ route, credentials, signal }: UpstreamRequest): Promise<SandboxSpec> {
  const { settings, artifact: approved, listing } = route.snapshot;
  if (!approved) {
    const message = 'The approval rests on a saved catalogue and pins no code, so there is nothing to run.';
    throw new CollectError('unsupported', `${message} Have it approved on a live listing.`);
  }
  if (listing.transport !== null && listing.transport !== 'stdio') {
    const message = 'This local server was approved in its HTTP mode, and the gateway runs local servers over stdio.';
    throw new CollectError('unsupported', `${message} Change its launch, or host it and register its address.`);
  }
  await requireSandbox();

  const { dataDir } = config();
  const options: CollectOptions = {
    ...{ allowedRanges: route.allowedRanges, allowedRoots: route.allowedRoots, signal },
    ...{ cacheDir: path.join(dataDir, 'packages'), hiddenPaths: [dataDir], timeoutMs: MINUTE, surface: 'portal' },
    pin: approved.lockfile === null ? null : { version: approved.version ?? '', lockfile: approved.lockfile },
    pinnedCommit: approved.type === 'git' ? approved.hash : undefined,
  };
  // A variable that nobody approved, such as NODE_OPTIONS, could change what runs.
  const env = Object.fromEntries(Object.entries(credentials.env).filter(([name]) => settings.envNames.includes(name)));
  const subject = {
    ...{ name: route.server.name, credentials: { ...credentials, env }, exposedSecrets: [], savedCatalogue: null },
    // An audit makes up a value for each name that has none. Real calls must not get one.
    settings: { ...settings, envNames: [] },
  };
  const prepared = await prepareServer(subject, options);
  if (prepared?.artifact.hash !== approved.hash) {
    throw new UpstreamFailure('artifact-changed', `The server’s code is not the code that was approved. ${REVIEW}`);
  }
  if (prepared.artifact.lockfile !== approved.lockfile) {
    throw new UpstreamFailure('artifact-changed', `The approval does not pin the server’s dependencies. ${REVIEW}`);
  }
  return prepared.install();
}
