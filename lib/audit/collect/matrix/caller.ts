import { setTimeout as pause } from 'node:timers/promises';
import { type FetchLike, ProtocolError } from '@modelcontextprotocol/client';
import type { Source } from '@/lib/audit/model/launch';
import { createHttpClient } from '@/lib/platform/http/client';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import type { AccessContext } from '../access-context';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { LIST_LIMITS } from '../limits';
import { startDeadline } from '../mcp/deadline';
import { endpointOf } from '../mcp/endpoint';
import { hangUp, transportTo } from '../mcp/list-remote';
import { MODERN_REVISION, openSession, type Session } from '../mcp/session';
import { isLoopback } from '../oauth/http';
import { isOutageStatus } from '../oauth/oauth-error';
import { type Answer, contentOf, namesIn } from './answers';
import type { Target } from './targets';

/** By target id. */
export type Answers = Map<string, Answer>;
/** Asks for each target in one conversation, with these headers in place of the audit's own. */
export type Caller = (headers: Record<string, string>, targets: readonly Target[]) => Promise<Answers>;

const PAUSE_MS = 200;

export const sameFor = (targets: readonly Target[], answer: Answer): Answers =>
  new Map(targets.map(({ id }) => [id, answer]));

async function ask(session: Session, target: Target, timeoutMs: number): Promise<Answer> {
  if (target.kind === 'tool') return contentOf(await session.call(target.name, target.arguments, timeoutMs));
  if (target.kind === 'resource') return contentOf(await session.read(target.name, timeoutMs));
  const offered = (['tools', 'resources', 'prompts'] as const).find((what) => what in session.capabilities);
  return namesIn(await session.list(`${offered ?? 'tools'}/list`, undefined, timeoutMs));
}

/** After HTTP 429 or a request with no answer, it sends nothing more. */
export function callerFor(context: AccessContext, source: Extract<Source, { type: 'remote' }>): Caller {
  const { options, subject, collection } = context;
  const { allowedRanges, timeoutMs, surface, signal } = options;
  const { transport: listedBy, protocolVersion } = collection.snapshot?.listing ?? {};
  const kind = (listedBy ?? source.transport) === 'sse' ? 'sse' : 'streamable-http';
  const era = kind === 'sse' || (protocolVersion && protocolVersion < MODERN_REVISION) ? 'legacy' : 'auto';
  let halted: string | null = null;

  return async (given, targets) => {
    if (halted || targets.length === 0) return sameFor(targets, { outage: halted ?? '' });
    const { url, headers } = endpointOf(source.url, { ...subject.credentials, headers: given }, surface);
    const http = createHttpClient({
      ...{ allowedRanges, allowHint: FIXES[surface].range, maxBytes: LIST_LIMITS.bytes },
      // One SSE stream carries every answer.
      timeoutMs: timeoutMs * (kind === 'sse' ? targets.length + 1 : 1),
      credentials: { origin: url.origin, headers },
    });
    let status = 0;
    let isOver = false;
    const fetch: FetchLike = async (target, init) => {
      if (halted) throw new Error(halted);
      if (!isLoopback(url)) await pause(PAUSE_MS, undefined, { signal });
      const response = await http.fetch(target, init).catch((error: unknown) => {
        if (error instanceof OutboundError && !isOver) halted = error.message;
        throw error;
      });
      ({ status } = response);
      if (status === 429) halted = 'The server answered HTTP 429, so the tests stopped.';
      return response;
    };
    const explain = (error: unknown): Answer => {
      signal?.throwIfAborted();
      if (error instanceof CollectError && error.code === 'timeout') halted ??= error.message;
      if (halted) return { outage: halted };
      if (isOutageStatus(status)) return { outage: `The server answered HTTP ${status}.` };
      if (status >= 400) return { refusal: `HTTP ${status}` };
      if (error instanceof ProtocolError) return { refusal: `JSON-RPC error ${error.code}` };
      return { outage: 'The server gave no answer that MCP allows.' };
    };

    const deadline = startDeadline(options);
    const transport = transportTo(url, kind, fetch);
    try {
      const session = await openSession(transport, era, deadline);
      deadline.lift();
      const answers: Answers = new Map();
      for (const target of targets) {
        status = 0;
        answers.set(target.id, await ask(session, target, timeoutMs).catch(explain));
      }
      return answers;
    } catch (error) {
      return sameFor(targets, explain(error));
    } finally {
      isOver = true;
      await hangUp(transport, deadline);
      deadline.release();
      await http.close();
    }
  };
}
