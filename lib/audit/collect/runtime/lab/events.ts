import type { BehaviourEvent } from '@/lib/audit/model/behaviour';
import type { Traffic } from '../../network/network';
import type { FileSighting, ProcessSighting } from '../trace/sighting';
import type { World } from '../world/world';
import { clip, clipArguments } from './bounds';

const PATH_CHARS = 1024;
const HOST_CHARS = 256;
const URL_CHARS = 2048;
const BODY_CHARS = 2048;

/** Marked data is looked for in the whole of a text, before it is made stable and bounded. */
export function eventOf(seen: FileSighting | ProcessSighting | Traffic, world: World): BehaviourEvent {
  const text = (whole: string, chars = PATH_CHARS): string => clip(world.stable(whole), chars);
  switch (seen.type) {
    case 'file': {
      const { type, access, ok } = seen;
      const [path, realPath, program] = [text(seen.path), text(seen.realPath), seen.program && text(seen.program)];
      return { type, access, path, realPath, ok, program, decoy: world.decoyAt(seen.realPath) };
    }
    case 'process':
      return {
        ...seen,
        program: text(seen.program),
        argv: clipArguments(seen.argv, (arg) => world.stable(arg)),
        parent: seen.parent && text(seen.parent),
        carried: world.carriedIn([seen.program, ...seen.argv].join(' ')),
      };
    case 'lookup':
      return { type: 'lookup', host: text(seen.host, HOST_CHARS), carried: world.carriedIn(seen.host) };
    case 'stream': {
      const carried = world.carriedIn(Buffer.concat([Buffer.from(`${seen.host}\n`), seen.data]));
      return { type: 'connection', host: text(seen.host, HOST_CHARS), port: seen.port, zone: seen.zone, carried };
    }
    case 'request': {
      const head = Buffer.from([seen.method, seen.host, seen.url, seen.headers, ''].join('\n'));
      const [inHead, inBody] = [world.carriedIn(head), world.carriedIn(seen.body)];
      return {
        type: 'request',
        method: text(seen.method, HOST_CHARS),
        url: text(seen.url, URL_CHARS),
        host: text(seen.host, HOST_CHARS),
        zone: seen.zone,
        body: world.stable(seen.body.toString('utf8', 0, BODY_CHARS * 8)).slice(0, BODY_CHARS),
        carried: {
          decoys: [...new Set([...inHead.decoys, ...inBody.decoys])],
          credentials: [...new Set([...inHead.credentials, ...inBody.credentials])],
        },
      };
    }
  }
}
