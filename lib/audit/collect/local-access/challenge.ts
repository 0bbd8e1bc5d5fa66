import ipaddr from 'ipaddr.js';
import { type LocalAnswer, type LocalListener } from '@/lib/audit/model/local-access';
import { judgeSessionIds } from '../boundary/sessions';
import type { Listening } from '../network/listening';
import type { Enclosure } from './enclosure';
import { findDoor, isWildcard } from './find-door';
import { knock, preflight, type Door, type Knock, type Reply } from './knock';

const FOREIGN_NAME = 'rebound.example.test';
/** Stands for the machine's address on its network. Like every address, it is local in the enclosure. */
const NETWORK_ADDRESS = '192.0.2.10';
const FIRST_PICKED_PORT = 32_768;

const answerOf = ({ status, accepted }: Reply): LocalAnswer => ({ status, accepted });

async function challenge(
  enclosure: Enclosure,
  { address, port }: Listening,
  door: Door,
  control: Knock,
  first: Reply,
  restarts = false,
): Promise<LocalListener['challenges']> {
  const replies = [first];
  const ask = async (changes: Partial<Knock>): Promise<Reply> => {
    if (restarts) await enclosure.restart();
    const reply = await knock(door, { ...control, ...changes });
    replies.push(reply);
    return reply;
  };
  const host = `${FOREIGN_NAME}:${port}`;
  const headers = { origin: `http://${host}` };
  const rebound = await ask({ host, headers });
  const foreignHost = await ask({ host });
  const foreignOrigin = await ask({ headers });
  // Without leave, a page can neither read an SSE endpoint nor set the headers of the newest protocol.
  const isPlainPost = door.speaks === 'streamable-http' && !door.greeting;
  const unasked = isPlainPost && (await ask({ headers: { ...headers, 'content-type': 'text/plain' } }));
  // A caller on the network writes whichever Host it likes, so it sends the control's.
  const far = { address: isWildcard(address) ? NETWORK_ADDRESS : address, port };
  const fromNetwork = ipaddr.parse(address).range() !== 'loopback' && (await ask({ fetch: enclosure.fetchAt(far) }));
  const allowed =
    door.speaks === 'streamable-http'
      ? await preflight(door, { ...control, headers })
      : foreignOrigin.headers.get('access-control-allow-origin');
  if (!restarts) await ask({});
  const last = await ask({});
  // A server that takes one client refuses the rest whatever they send, which is no defence. It is started for each.
  if (!last.accepted && !rebound.accepted) {
    return restarts ? null : challenge(enclosure, { address, port }, door, control, first, true);
  }
  const ids = replies.flatMap(({ accepted, sessionId }) => (accepted && sessionId) || []);
  return {
    rebound: answerOf(rebound),
    foreignHost: answerOf(foreignHost),
    foreignOrigin: answerOf(foreignOrigin),
    ...(unasked && { unasked: answerOf(unasked) }),
    ...(fromNetwork && { fromNetwork: answerOf(fromNetwork) }),
    cors: allowed === '*' ? 'any' : allowed === headers.origin ? 'reflected' : null,
    sessionIds: ids.length > 1 && !restarts ? judgeSessionIds(ids) : null,
  };
}

/** What a socket serves, and whom it lets in without a token. `named` is the text of its launch. */
export async function examine(
  enclosure: Enclosure,
  socket: Listening,
  paths: string[],
  named: string,
): Promise<LocalListener> {
  const { door, control, reply } = await findDoor(enclosure, socket, paths);
  return {
    address: socket.address,
    port: socket.port < FIRST_PICKED_PORT || named.includes(String(socket.port)) ? socket.port : null,
    speaks: door?.speaks ?? 'other',
    path: door?.path ?? '',
    control: answerOf(reply),
    challenges: door && reply.accepted ? await challenge(enclosure, socket, door, control, reply) : null,
  };
}
