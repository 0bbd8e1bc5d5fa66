import { messageOf } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';
import { isInAudience } from '../callers/audience';
import { authenticate } from '../callers/authenticate';
import type { Caller } from '../callers/caller';
import type { Denial } from '../controls';
import type { Route } from '../route';
import { routeTo } from './routes';

export interface Granted {
  caller: Caller;
  route: Route;
}
export type Access = Granted | { denial: Denial; caller?: Caller; route?: Route; serverId?: string | null };

export const UNAVAILABLE: Denial = {
  control: 'unavailable',
  message: 'The gateway cannot reach its database, so it lets no call through. Try again shortly.',
};
const NO_TOKEN: Denial = {
  control: 'authentication',
  message: 'Send a valid gateway token as "Authorization: Bearer …". Create one on your account page in Gatehouse.',
};
const OUTSIDER: Denial = {
  control: 'audience',
  message: 'You are not in the audience of this server’s stage. Ask its owner.',
};

/** Whether this token may use this server now. */
export async function accessTo(name: string, token: string): Promise<Access> {
  let caller: Caller | undefined;
  try {
    caller = (await authenticate(token)) ?? undefined;
    if (!caller) return { denial: NO_TOKEN };
    const routing = await routeTo(name);
    if ('denial' in routing) return { ...routing, caller };
    const { route } = routing;
    return isInAudience(caller, route.audience) ? { caller, route } : { denial: OUTSIDER, caller, route };
  } catch (error) {
    log.warn(`The gateway could not read its policy: ${messageOf(error)}`);
    return { denial: UNAVAILABLE, caller };
  }
}
