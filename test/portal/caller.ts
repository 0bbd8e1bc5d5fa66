import { randomUUID } from 'node:crypto';
import { actorOf } from '@/lib/access/actor';
import type { Actor, Role } from '@/lib/access/permissions';
import { answer } from '@/lib/api/answer';
import { now } from '@/lib/platform/clock';
import { db } from '@/lib/platform/db';

export interface Reply {
  status: number;
  headers: Headers;
  body: any;
}

/** Sends `route`, such as "GET /servers", through the whole API but for Next and its cookie. */
export async function send(actor: Actor | null, route: string, body?: unknown, headers: Record<string, string> = {}) {
  const [method, path] = route.split(' ');
  const request = new Request(`http://127.0.0.1:3000/api/v1${path}`, {
    method,
    headers,
    body: body === undefined ? undefined : typeof body === 'string' ? body : JSON.stringify(body),
  });
  const response = await answer(request, async () => actor);
  const isJson = response.headers.get('content-type')?.includes('json');
  return {
    status: response.status,
    headers: response.headers,
    body: await (isJson ? response.json() : response.text()),
  } as Reply;
}

export function callerFor(actor: Actor) {
  const attempt = (route: string, body?: unknown) => send(actor, route, body);
  return {
    ...actor,
    attempt,
    /** The reply's body; throws when the call is refused. */
    async call(route: string, body?: unknown) {
      const reply = await attempt(route, body);
      if (reply.status >= 400) throw new Error(`${route} gave ${reply.status}: ${reply.body.error.message}`);
      return reply.body;
    },
    /** "409 The message", for a call that is expected to be refused. */
    async refused(route: string, body?: unknown) {
      const reply = await attempt(route, body);
      return `${reply.status} ${reply.body?.error?.message ?? 'was not refused'}`;
    },
  };
}
export type Caller = ReturnType<typeof callerFor>;

export async function person(role: Role, name: string = role, fields: object = {}): Promise<Caller> {
  const email = `${role}-${randomUUID().slice(0, 8)}@example.test`;
  return callerFor(actorOf(await db().user.create({ data: { email, name, role, createdAt: now(), ...fields } })));
}
