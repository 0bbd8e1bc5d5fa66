import type { ConnectSighting } from './sighting';
import { endpointsIn, targetOf, type SystemCall } from './syntax';

export const SOCKET_CALLS = ['socket', 'bind', 'listen', 'getsockname', 'connect', 'sendto', 'sendmsg', 'sendmmsg'];
const MAX_SOCKETS = 4096;

interface Socket {
  datagram: boolean;
  listening?: boolean;
  port?: number;
  /** Where a datagram socket points. */
  peer?: ConnectSighting;
  hasSent?: boolean;
}

/** The sandbox's IP sockets, by inode. */
export class Sockets {
  private readonly sockets = new Map<string | null, Socket>();
  readonly listeningPorts = new Set<number>();

  read(call: SystemCall): ConnectSighting[] {
    if (call.name === 'socket') {
      if (call.args[0]?.startsWith('AF_INET') && !call.error) this.add(call);
      return [];
    }
    const socket = this.sockets.get(targetOf(call.args[0])) ?? { datagram: false };
    const named = endpointsIn(call.args.slice(1).join()).map((to): ConnectSighting => ({ type: 'connect', ...to }));
    if (call.name === 'connect') {
      if (socket.datagram) Object.assign(socket, { peer: named[0], hasSent: false });
      return named;
    }
    if (call.name.startsWith('send')) {
      socket.hasSent = true;
      return named.length === 0 && socket.peer?.withdrawn ? [{ ...socket.peer, withdrawn: false }] : named;
    }
    if (call.error) return [];
    // Resolvers rank addresses by connecting a datagram socket and asking for its own address. Nothing is sent.
    if (call.name === 'getsockname' && socket.peer && !socket.hasSent) socket.peer.withdrawn = true;
    if (call.name === 'listen') socket.listening = true;
    else socket.port = named[0]?.port;
    if (socket.listening && socket.port) this.listeningPorts.add(socket.port);
    return [];
  }

  private add({ args, result }: SystemCall): void {
    this.sockets.set(targetOf(result), { datagram: args[1]?.includes('SOCK_DGRAM') ?? false });
    if (this.sockets.size > MAX_SOCKETS) this.sockets.delete(this.sockets.keys().next().value ?? null);
  }
}
