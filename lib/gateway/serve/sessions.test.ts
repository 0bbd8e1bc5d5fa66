import { expect, onTestFinished, test } from 'vitest';
import type { Granted } from '../policy/access';
import { LOCAL_LIMITS } from '../upstream/local';
import { LegacySession } from './legacy/legacy-session';
import type { Session } from './session';
import { Sessions } from './sessions';

test('sessions that clients abandon give up their local servers, and those in use or of others do not', () => {
  const sessions = new Sessions();
  onTestFinished(() => sessions.close());
  let opened = 0;
  function open(callerId: string): Session {
    const route = { decoy: null, snapshot: { settings: { source: { type: 'npm' } } } };
    const session = new LegacySession(`${++opened}`, { caller: { id: callerId }, route } as Granted, '', {});
    sessions.add(session);
    session.current = { stop: new AbortController(), linked: {} } as Session['current'];
    return session;
  }
  const [others, inUse] = [open('other'), open('caller')];
  inUse.inFlight.set(new AbortController(), null);
  const left = Array.from({ length: 2 * LOCAL_LIMITS.perCaller }, () => open('caller'));

  expect(left.filter(({ current }) => current)).toEqual(left.slice(-11));
  expect([others.current, inUse.current]).not.toContain(undefined);
});
