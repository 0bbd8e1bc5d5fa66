import { bracketed } from '../network/address-book';
import type { Listening } from '../network/listening';
import type { Enclosure } from './enclosure';
import { knock, NO_REPLY, type Door, type Knock, type Reply } from './knock';
import { GREETINGS } from './messages';

export interface Found {
  /** Null when nothing answers plain HTTP. */
  door: Door | null;
  /** As a client on the same machine would come. */
  control: Knock;
  reply: Reply;
}

const USUAL_PATHS = ['/mcp', '/sse', '/', '/mcp/', '/api/mcp', '/mcp/sse', '/stream'];
const MAX_PATHS = 12;
const MAX_SOCKETS = 4;
const SEARCH_MS = 15_000;
const NAMED_PATH =
  /(?::\d{2,5}|\b(?:post|all|get|route|mount)\(\s*['"`]|path\w{0,4}\s?={1,3}\s?['"`]?)(\/[\w/-]{1,60})/gi;
const LOOPBACK_OF: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export const isWildcard = (address: string): boolean => address in LOOPBACK_OF;

/** One socket for each port, the most exposed. */
export function socketsToTry(listening: Listening[]): Listening[] {
  const ordered = listening.toSorted((a, b) => Number(isWildcard(a.address)) - Number(isWildcard(b.address)));
  return [...new Map(ordered.map((socket) => [socket.port, socket])).values()]
    .sort((a, b) => a.port - b.port)
    .slice(0, MAX_SOCKETS);
}

/** The usual ones, and those that the server prints or that its text names. */
export function pathsToTry(output: string, text = ''): string[] {
  const named = (from: string): string[] =>
    [...from.matchAll(NAMED_PATH)].flatMap(([, path = '']) => (path.includes('//') ? [] : path));
  const likely = named(text).filter((path) => /mcp|sse|rpc/i.test(path));
  return [...new Set([...USUAL_PATHS, ...named(output), ...likely])].slice(0, MAX_PATHS);
}

async function search(control: Knock, paths: string[]): Promise<Found> {
  const until = performance.now() + SEARCH_MS;
  let guarded: Found | undefined;
  for (const path of paths) {
    const doors: Door[] = [
      { speaks: 'streamable-http', path },
      { speaks: 'streamable-http', path, greeting: GREETINGS.modern },
      { speaks: 'sse', path },
    ];
    for (const door of performance.now() < until ? doors : []) {
      const reply = await knock(door, control);
      if (reply.accepted) return { door, control, reply };
      if (reply.status === 401) guarded ??= { door, control, reply };
    }
  }
  const door: Door = { speaks: 'http', path: '/' };
  return guarded ?? { door, control, reply: await knock(door, control) };
}

/** Finds the MCP endpoint behind a socket, or else its front page. */
export async function findDoor(enclosure: Enclosure, { address, port }: Listening, paths: string[]): Promise<Found> {
  const near = LOOPBACK_OF[address] ?? address;
  const fetch = enclosure.fetchAt({ address: near, port });
  const byName: Knock = { fetch, host: `localhost:${port}` };
  const byAddress: Knock = { fetch, host: `${bracketed(near)}:${port}` };
  const greeted = await knock({ speaks: 'http', path: '/gatehouse-no-such-page' }, byName);
  if (greeted.status === null) return { door: null, control: byName, reply: NO_REPLY };
  const found = await search(byName, paths);
  // A strict list of hosts may hold only the address.
  return [400, 403, 421].includes(found.reply.status ?? 0) ? search(byAddress, paths) : found;
}
