import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, fetch as undiciFetch } from 'undici';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { LIST_LIMITS, tooMuchOutput } from '../limits';
import type { Listening } from '../network/listening';
import { openNamespace, type Namespace } from '../network/namespace';
import { answerQuery } from '../network/resolver';
import { sandboxCommand } from '../sandbox/command';
import type { SandboxSpec } from '../sandbox/spec';
import { supervise, type Sandboxed } from '../sandbox/supervise';
import { INITIALIZE } from './messages';

export type Launch = Pick<SandboxSpec, 'argv' | 'env'>;
export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export interface Started {
  /** `silent` when it did none of these in time. */
  state: 'answered-stdio' | 'listening' | 'exited' | 'silent';
  listening: Listening[];
  output: string;
}

/** A sandbox whose network has no way out, and whose ports this process alone can reach. */
export interface Enclosure {
  /** Stops what runs, starts the launch, and waits until it shows how it is served. */
  start(launch: Launch, waitMs: number): Promise<Started>;
  /** Starts the last launch afresh. */
  restart(): Promise<unknown>;
  /** Every request goes to this socket, whatever host its URL names. No redirect is followed. */
  fetchAt(socket: Listening): Fetch;
}

const POLL_MS = 20;
/** A server may open its port just after it answers on stdio, or the other way round. */
const GRACE_MS = 250;
const OUTPUT_CHARS = 65_536;

async function watch(child: Sandboxed, namespace: Namespace, waitMs: number, signal?: AbortSignal): Promise<Started> {
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (stdout = (stdout + chunk).slice(-OUTPUT_CHARS)));
  child.stdin.write(`${JSON.stringify(INITIALIZE)}\n`);
  const stateNow = (): Started['state'] => {
    if (child.ending()) return 'exited';
    if (stdout.includes('"jsonrpc"')) return 'answered-stdio';
    return namespace.listening().length > 0 ? 'listening' : 'silent';
  };
  const until = performance.now() + waitMs;
  while (stateNow() === 'silent' && performance.now() < until) await sleep(POLL_MS, null, { signal });
  if (stateNow() === 'answered-stdio') child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  if (!child.ending()) await sleep(GRACE_MS, null, { signal });
  return { state: stateNow(), listening: namespace.listening(), output: stdout + child.stderr() };
}

/** The spec's mounts must be staged. Everything in the enclosure ends when `work` is over. */
export async function withEnclosure<T>(
  spec: SandboxSpec,
  { signal }: Pick<CollectOptions, 'signal'>,
  work: (enclosure: Enclosure) => Promise<T>,
): Promise<T> {
  const namespace = await openNamespace({
    ports: [],
    dials: true,
    onConnection: (socket) => socket.destroy(),
    onQuery: (query) => answerQuery(query, () => null),
  });
  const agents: Agent[] = [];
  let child: Sandboxed | undefined;
  let bytes = 0;
  const counter = (): TransformStream<Uint8Array, Uint8Array> =>
    new TransformStream({
      transform(chunk, controller) {
        bytes += chunk.byteLength;
        if (bytes > LIST_LIMITS.bytes) throw tooMuchOutput();
        controller.enqueue(chunk);
      },
    });
  let again: (() => Promise<Started>) | undefined;
  const enclosure: Enclosure = {
    restart: async () => again?.(),
    async start({ argv, env }, waitMs) {
      again = () => enclosure.start({ argv, env }, waitMs);
      await child?.stop();
      signal?.throwIfAborted();
      child = supervise(sandboxCommand(namespace.enter({ ...spec, argv, env })), spec.limits);
      return watch(child, namespace, waitMs, signal);
    },
    fetchAt(to) {
      const dispatcher = new Agent({
        connect: (_, done) =>
          void namespace.dial(to).then(
            (socket) => done(null, socket),
            (error: Error) => done(error, null),
          ),
      });
      agents.push(dispatcher);
      return async (url, { method, body, headers, signal: stop } = {}) => {
        const init = { method, body: body as string | undefined, headers: [...new Headers(headers)], signal: stop };
        const response = await undiciFetch(url, { ...init, dispatcher, redirect: 'manual' });
        const stream = (response.body as ReadableStream<Uint8Array> | null)?.pipeThrough(counter());
        return new Response(stream, { status: response.status, headers: [...response.headers] });
      };
    },
  };
  try {
    return await work(enclosure);
  } finally {
    await Promise.all([child?.stop(), ...agents.map((agent) => agent.destroy())]);
    await namespace.close();
  }
}
