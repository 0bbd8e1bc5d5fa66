import { MINUTE, now } from '@/lib/platform/clock';
import { digestOf } from '@/lib/platform/hash';
import { log } from '@/lib/platform/log';
import type { Denial } from '../controls';
import { accessTo, type Granted } from '../policy/access';
import type { Route } from '../route';
import { LOCAL_LIMITS } from '../upstream/local';
import { permittedCapabilities } from './client-features';
import { toolDenial } from './definitions';
import { aboutAccess } from './events';
import { reach } from './reach';
import { Refusal } from './refusal';
import { linkBasis, type Session } from './session';

const SESSION_LIMITS = { all: 5000, perCaller: 100, idleMs: 60 * MINUTE, idleLinkMs: 10 * MINUTE };
const WATCH_MS = 500;
const RETRY_MS = 10_000;

const ENDED: Denial = { control: 'unavailable', message: 'The gateway has ended this session. Connect again.' };

const onOffer = ({ approval, tools, changed }: Route): string =>
  digestOf([approval.snapshotId, [...tools.keys()], [...changed]]);

function runsHere({ current, granted: { route } }: Session): boolean {
  return current !== undefined && route.snapshot.settings.source.type !== 'remote';
}

/**
 * Most clients leave without ending their session, so its local server would hold one of the caller's places until it
 * idled out. Some places are kept free, since a server takes a moment to stop and a start can need two.
 */
function stopIdleServers(own: Session[]): void {
  const running = own.filter((session) => runsHere(session) && !session.granted.route.decoy);
  const excess = running.length - Math.floor(LOCAL_LIMITS.perCaller * 0.75) + 1;
  const idle = running.filter(({ busy, current }) => !busy && current?.linked).sort((a, b) => a.usedAt - b.usedAt);
  for (const session of idle.slice(0, Math.max(excess, 0))) session.unlink();
}

/** One process's sessions. It bounds them, and holds those that are open to the policy as it changes. */
export class Sessions {
  private readonly all = new Map<string, Session>();
  private readonly checking = new Set<Session>();
  private readonly refreshAt = new WeakMap<Session, number>();
  private readonly timer = setInterval(() => this.watch(), WATCH_MS).unref();

  /** Only for the caller and the server that it was opened for. Finding it counts as use. */
  find(id: string, { caller, route }: Granted, token: string): Session | undefined {
    const session = this.all.get(id);
    if (session?.granted.caller.id !== caller.id || session.granted.route.server.id !== route.server.id)
      return undefined;
    return Object.assign(session, { token, usedAt: now().getTime() });
  }

  /** Makes room by ending the idlest session of the same caller, so that nobody can push out another's. */
  add(session: Session): void {
    const own = [...this.all.values()].filter(({ granted }) => granted.caller.id === session.granted.caller.id);
    if (own.length >= SESSION_LIMITS.perCaller || this.all.size >= SESSION_LIMITS.all) {
      const [idlest] = own.filter(({ busy }) => !busy).sort((a, b) => a.usedAt - b.usedAt);
      if (!idlest) throw new Refusal({ control: 'rate', message: 'Too many sessions are open. Close one first.' });
      this.end(idlest);
    }
    stopIdleServers(own);
    this.all.set(session.id, session);
  }

  end(session: Session): void {
    this.all.delete(session.id);
    session.cutOff(ENDED);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    const sessions = [...this.all.values()];
    const links = sessions.map(({ current }) => current?.linked?.link);
    for (const session of sessions) this.end(session);
    await Promise.all(links.map((link) => link?.close()));
  }

  private watch(): void {
    const time = now().getTime();
    for (const session of this.all.values()) {
      if (session.busy) session.usedAt = time;
      const idleMs = time - session.usedAt;
      if (idleMs > SESSION_LIMITS.idleMs) this.end(session);
      else if (idleMs > SESSION_LIMITS.idleLinkMs) session.unlink();
      // An idle link to a remote server does nothing, but a local server runs.
      if (!(session.busy || runsHere(session)) || this.checking.has(session)) continue;
      this.checking.add(session);
      this.check(session)
        .catch((error: unknown) => log.error({ err: error }, 'A gateway session could not be checked'))
        .finally(() => this.checking.delete(session));
    }
  }

  private async check(session: Session): Promise<void> {
    const access = await accessTo(session.granted.route.server.name, session.token);
    if ('denial' in access) return session.cutOff(access.denial);
    const [before, { route }] = [session.granted.route, access];
    if (route.server.id !== before.server.id) return this.end(session);
    session.granted = access;
    if (route !== before) {
      for (const [call, tool] of session.inFlight) {
        const denial = tool !== null && toolDenial(route, tool);
        if (denial) call.abort(new Refusal(denial));
      }
      const basis = linkBasis(route, permittedCapabilities(route, session.clientCapabilities));
      if (session.current?.basis !== basis) session.unlink();
      if (onOffer(route) !== onOffer(before)) session.announceChange();
    }

    // A client that only listens still needs a link, a credential and a fresh listing. Policy never waits for them.
    const time = now().getTime();
    if (session.listeners.size === 0 || time < (this.refreshAt.get(session) ?? 0)) return;
    this.refreshAt.set(session, Infinity);
    reach(session, access, aboutAccess(access), ({ catalogue }) => catalogue.refresh()).then(
      () => this.refreshAt.set(session, time + 2 * WATCH_MS),
      (error: unknown) => {
        if (error instanceof Refusal && error.denial.control === 'credential') session.cutOff(error.denial);
        this.refreshAt.set(session, now().getTime() + RETRY_MS);
      },
    );
  }
}
