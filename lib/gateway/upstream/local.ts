import { CollectError } from '@/lib/audit/collect/collect-error';
import { sandboxCommand } from '@/lib/audit/collect/sandbox/command';
import type { SandboxSpec } from '@/lib/audit/collect/sandbox/spec';
import { withStagedMounts } from '@/lib/audit/collect/sandbox/staging';
import { supervise, type Sandboxed } from '@/lib/audit/collect/sandbox/supervise';
import { redactorFor } from '@/lib/audit/collect/secrets/redact';
import { AppError, messageOf } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';
import { UpstreamFailure } from './failures';
import { installApproved } from './local-artifact';
import { openEgress } from './local-egress';
import { LocalTransport } from './local-transport';
import type { Upstream, UpstreamRequest } from './upstream';

/** Of one gateway process. Those still being installed count. */
export const LOCAL_LIMITS = { all: 64, perCaller: 16 };
const CPU_SECONDS = 3600;
const WATCH_MS = 1000;
const OUTPUT_CHARS = 1500;

const running = new Set<{ callerId: string }>();

/** Returns what gives the place back. */
function takePlace(callerId: string): () => void {
  if ([...running].filter((place) => place.callerId === callerId).length >= LOCAL_LIMITS.perCaller) {
    const message = `You have ${LOCAL_LIMITS.perCaller} local servers running, which is the limit. Close a session.`;
    throw new AppError('throttled', message);
  }
  if (running.size >= LOCAL_LIMITS.all) {
    const message = `This gateway runs ${LOCAL_LIMITS.all} local servers, which is its limit. Try again later.`;
    throw new AppError('throttled', message);
  }
  const place = { callerId };
  running.add(place);
  return () => void running.delete(place);
}

/** Lasts as long as the server does. */
async function run(staged: SandboxSpec, request: UpstreamRequest, started: (child: Sandboxed) => void): Promise<void> {
  const { signal } = request;
  const egress = await openEgress(request);
  try {
    signal.throwIfAborted();
    const limits = { ...staged.limits, cpuSeconds: CPU_SECONDS };
    const child = supervise(sandboxCommand(egress.connect({ ...staged, limits })), limits, WATCH_MS);
    const stop = (): void => void child.stop();
    signal.addEventListener('abort', stop);
    started(child);
    await child.ended;
    signal.removeEventListener('abort', stop);
    await child.stop();
  } finally {
    await egress.close();
  }
}

/** For the operator, unless the gateway itself stopped it. Once it has served a call, its output may hold a payload. */
async function reportEnding(child: Sandboxed, transport: LocalTransport, request: UpstreamRequest): Promise<void> {
  const { status, exceeded } = await child.ended;
  if (status === 'SIGKILL' && !exceeded) return;
  const printed = transport.hasAnswered ? '' : redactorFor(request.credentials).text(child.stderr());
  const about = { server: request.route.server.name, output: printed.slice(-OUTPUT_CHARS) };
  log.warn(about, `A local server ended: ${exceeded ?? status}`);
}

/** The caller sees the message, so it loses any secret, and what an installer printed goes only to the operator. */
function forCaller(error: unknown, { route, credentials, signal }: UpstreamRequest): unknown {
  if (signal.aborted) return signal.reason;
  if (error instanceof UpstreamFailure) return error;
  const redactor = redactorFor(credentials);
  const message = redactor.text(messageOf(error));
  const output = error instanceof CollectError ? redactor.text(error.output).slice(-OUTPUT_CHARS) : '';
  log.warn({ server: route.server.name, output }, `A local server could not be started: ${message}`);
  return error instanceof CollectError
    ? new CollectError(error.code, message)
    : new CollectError('install-failed', 'The server could not be started. The gateway’s log says why.');
}

/** The approved artifact in the sandbox, for one connection, with a network that leads to its approved destinations. */
export const localUpstream: Upstream = (request) =>
  new Promise((resolve, reject) => {
    const leavePlace = takePlace(request.caller.id);
    const started = (child: Sandboxed): void => {
      const transport = new LocalTransport(child, gone);
      void reportEnding(child, transport, request);
      resolve(transport);
    };
    const gone: Promise<void> = installApproved(request)
      .then((spec) => withStagedMounts(spec, (staged) => run(staged, request, started)))
      .finally(leavePlace)
      .catch((error: unknown) => reject(forCaller(error, request)));
  });
