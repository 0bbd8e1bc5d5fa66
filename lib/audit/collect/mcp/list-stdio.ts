import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { asCollectError, CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { asksForHttp } from '../local-access/http-launches';
import { openGateway, type Gateway } from '../network/gateway';
import { sandboxCommand } from '../sandbox/command';
import type { SandboxSpec } from '../sandbox/spec';
import { withStagedMounts } from '../sandbox/staging';
import { supervise, type Ending } from '../sandbox/supervise';
import { withDeadline, type Deadline } from './deadline';
import { listCatalogue, type LiveListing } from './list-catalogue';
import { SandboxTransport } from './stdio-transport';
import { openSession, type Era } from './session';
import { blameNetwork, mayNeedNetwork, type Outcome } from './wanted-network';

/** How long a server that could not be listed is watched for lookups, and for more after the first. */
const WATCH_MS = { whole: 10_000, more: 1000 };

/** Starts a server in the sandbox, lists it and stops it. It has no network but for `options.listingHosts`. */
export function listStdio(spec: SandboxSpec, options: CollectOptions): Promise<LiveListing> {
  options.onProgress?.('Starting in the sandbox');
  return withStagedMounts(spec, async (staged) => {
    const outcome = await (options.listingHosts?.length ? listWithNetwork : listOffline)(staged, options);
    if (outcome instanceof CollectError) throw outcome;
    return outcome;
  });
}

async function listWithNetwork(spec: SandboxSpec, options: CollectOptions): Promise<Outcome> {
  const gateway = await openGateway(options.listingHosts ?? [], { allowedRanges: options.allowedRanges });
  let outcome: Outcome;
  try {
    outcome = await attempt(gateway.connect(spec), options);
  } finally {
    await gateway.close();
  }
  return mayNeedNetwork(outcome) ? blameNetwork(outcome, gateway, spec, options) : outcome;
}

async function listOffline(spec: SandboxSpec, options: CollectOptions): Promise<Outcome> {
  const outcome = (asksForHttp(spec) && (await attemptHttp(spec, options))) || (await attempt(spec, options));
  if (!mayNeedNetwork(outcome) || (outcome instanceof CollectError && outcome.code === 'needs-credentials'))
    return outcome;
  const watched = await watchLookups(spec, options);
  const servesHttp = outcome instanceof CollectError && watched?.listened;
  return (
    (servesHttp && (await attemptHttp(spec, options))) || blameNetwork(outcome, watched?.gateway ?? null, spec, options)
  );
}

/** Null for a server that serves no MCP over HTTP, or where its network cannot be made: stdio then has the say. */
async function attemptHttp(spec: SandboxSpec, options: CollectOptions): Promise<Outcome | null> {
  const { listOverHttp } = await import('../local-access/list-over-http');
  return listOverHttp(spec, options).catch((error: unknown) => {
    options.signal?.throwIfAborted();
    if (error instanceof CollectError) return error.code === 'no-sandbox' ? null : error;
    throw error;
  });
}

/** Starts the server again where all it asks for is noted and refused. Null if no such network can be made. */
async function watchLookups(
  spec: SandboxSpec,
  options: CollectOptions,
): Promise<{ gateway: Gateway; listened: boolean } | null> {
  const gateway = await openGateway([], { allowedRanges: [] }).catch(() => null);
  if (!gateway) return null;
  const seen = new AbortController();
  let noted = 0;
  let listened = false;
  const watch = setInterval(() => {
    listened ||= gateway.hasListener();
    if (listened || (noted > 0 && noted === gateway.refused.size)) seen.abort();
    noted = gateway.refused.size;
  }, WATCH_MS.more);
  const signal = AbortSignal.any([seen.signal, ...(options.signal ? [options.signal] : [])]);
  const timeoutMs = Math.min(options.timeoutMs / 3, WATCH_MS.whole);
  try {
    await attempt(gateway.connect(spec), { ...options, signal, timeoutMs, onProgress: undefined });
  } catch {
    options.signal?.throwIfAborted();
  } finally {
    clearInterval(watch);
    await gateway.close();
  }
  return { gateway, listened };
}

async function attempt(spec: SandboxSpec, options: CollectOptions): Promise<Outcome> {
  try {
    return await withDeadline(options, (deadline) => startAndList(spec, 'auto', deadline, options));
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof CollectError) return error;
    throw error;
  }
}

async function startAndList(
  spec: SandboxSpec,
  era: Era,
  deadline: Deadline,
  options: CollectOptions,
): Promise<LiveListing> {
  const child = supervise(sandboxCommand(spec), spec.limits);
  const transport = new SandboxTransport(child, deadline);
  const explain = (error: unknown): CollectError =>
    explainFailure(error, child.ending(), `${transport.banner}${transport.stderr}`, options.surface);
  let connected = false;
  try {
    const session = await openSession(transport, era, deadline);
    connected = true;
    options.onProgress?.('Listing tools');
    return { ...(await listCatalogue(session, explain)), transport: 'stdio', identity: 'anonymous' };
  } catch (error) {
    if (connected) throw error;
    if (era !== 'auto' || deadline.signal.aborted || child.ending()?.exceeded) throw explain(error);
    await child.stop();
    // Some older servers die of `server/discover`, and a new one that was slow to start refuses the fallback.
    const wantsModern = error instanceof ProtocolError && error.code === ProtocolErrorCode.UnsupportedProtocolVersion;
    return await startAndList(spec, wantsModern ? 'modern' : 'legacy', deadline, options);
  } finally {
    await child.stop();
  }
}

function explainFailure(
  error: unknown,
  ending: Ending | null,
  printed: string,
  surface: CollectOptions['surface'],
): CollectError {
  const fixes = FIXES[surface];
  if (ending?.exceeded) return new CollectError('too-large', `The server was stopped: ${ending.exceeded}.`, printed);
  const exited = ending !== null && !(error instanceof CollectError || error instanceof ProtocolError);
  const cause = exited
    ? new CollectError('exited', `The server exited (${ending.status}) before it answered. ${fixes.variables}`)
    : error instanceof ProtocolError
      ? new CollectError('protocol', `The server answered with error ${error.code}.`, error.message)
      : asCollectError(error);
  if (cause.code === 'too-large') return cause;
  const output = [printed.trim(), cause.output].filter(Boolean).join('\n');
  return new CollectError(cause.code, cause.message, output);
}
