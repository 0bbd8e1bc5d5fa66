import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { CollectError } from '../collect-error';
import { FIXES } from '../fixes';
import { withDeadline } from '../mcp/deadline';
import type { LiveListing } from '../mcp/list-catalogue';
import { listThrough } from '../mcp/list-remote';
import type { SandboxSpec } from '../sandbox/spec';
import { withEnclosure } from './enclosure';
import { findDoor, pathsToTry, socketsToTry } from './find-door';

/** Lists a local server that serves HTTP in place of stdio. Null when it is no such server. */
export function listOverHttp(staged: SandboxSpec, options: CollectOptions): Promise<LiveListing | CollectError | null> {
  return withEnclosure(staged, options, async (enclosure) => {
    const { state, listening, output } = await enclosure.start(staged, options.timeoutMs);
    for (const socket of state === 'listening' ? socketsToTry(listening) : []) {
      const { door, control, reply } = await findDoor(enclosure, socket, pathsToTry(output));
      if (!door || door.speaks === 'http') continue;
      if (!reply.accepted) {
        const message = `It serves HTTP and asks for a token there, so it cannot be listed in the sandbox. ${FIXES[options.surface].catalogue}`;
        return new CollectError('needs-credentials', message);
      }
      const { speaks } = door;
      const url = new URL(door.path, `http://${control.host}`);
      const list = (): Promise<Omit<LiveListing, 'identity'>> =>
        withDeadline(options, (deadline) => listThrough(speaks, url, control.fetch, deadline, options));
      // A server that takes one client has spent it on the search for its endpoint.
      const listing = await list().catch(() => enclosure.restart().then(list));
      return { ...listing, identity: 'anonymous' };
    }
    return null;
  });
}
