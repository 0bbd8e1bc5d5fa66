import { ProtocolError } from '@modelcontextprotocol/client';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { asCollectError, CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { sandboxCommand } from '../sandbox/command';
import type { SandboxSpec } from '../sandbox/spec';
import { withStagedMounts } from '../sandbox/staging';
import { supervise, type Ending } from '../sandbox/supervise';
import { withDeadline, type Deadline } from './deadline';
import { listCatalogue, type LiveListing } from './list-catalogue';
import { SandboxTransport } from './stdio-transport';
import { openSession, type Era } from './session';
import { wantedNetwork } from './wanted-network';

const UNSUPPORTED_VERSION = -32022;

/** Starts a server in the sandbox, lists it and stops it. */
export function listStdio(spec: SandboxSpec, options: CollectOptions): Promise<LiveListing> {
  options.onProgress?.('Starting in the sandbox');
  return withStagedMounts(spec, (staged) =>
    withDeadline(options, (deadline) => startAndList(staged, 'auto', deadline, options)),
  );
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
    const wantsModern = error instanceof ProtocolError && error.code === UNSUPPORTED_VERSION;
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
  const wanted = wantedNetwork(output);
  if (wanted === null) return new CollectError(cause.code, cause.message, output);
  const message = `The server tried to reach ${wanted}, and the sandbox has no network. ${fixes.catalogue}`;
  return new CollectError(cause.code === 'protocol' ? 'unreachable' : cause.code, message, output);
}
