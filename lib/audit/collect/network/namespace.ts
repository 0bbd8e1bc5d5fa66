import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { Socket as UdpSocket } from 'node:dgram';
import { closeSync, openSync } from 'node:fs';
import { Server, Socket } from 'node:net';
import { CollectError } from '../collect-error';
import { statOf } from '../paths';
import { asSandboxUser, startedByRoot, type SandboxSpec } from '../sandbox/spec';
import { listeningIn, type Listening } from './listening';
import { NETWORK_PROGRAMS, networkProgram } from './programs';

/** A network in which every address is local. Its listening sockets belong to this process, which is outside it. */
export interface Namespace {
  /** The spec, made to run in the namespace and to ask its resolver. */
  enter(spec: SandboxSpec): SandboxSpec;
  /** What listens in it, less Gatehouse's own ports. */
  listening(): Listening[];
  /** A connection made inside the namespace, so that it can lead nowhere else. Needs `dials`. */
  dial(to: Listening): Promise<Socket>;
  close(): Promise<void>;
}

export interface Services {
  ports: number[];
  /** Keeps a helper in the namespace, to make connections. */
  dials?: boolean;
  onConnection(socket: Socket): void;
  /** The reply to a DNS message, if any. */
  onQuery(query: Buffer): Buffer | null;
}

const MAX_CONNECTIONS = 256;
const MAX_PORTS = 64;
const START_TIMEOUT_MS = 20_000;

/** Takes the path of `ip`. It ends when its input does, and so with Gatehouse however that ends. */
const HOLD = `set -e; "$1" link set lo up; "$1" route add local 0.0.0.0/0 dev lo
"$1" -6 route add local ::/0 dev lo 2>/dev/null || :
echo ready; read -r _`;

/** Takes ports. Node listens on IPv6 and IPv4 at once where it can. Then it connects where it is told to. */
const BIND = `const hand = (socket) => new Promise((sent) => socket.on('listening', () => process.send(0, socket, sent)));
process.on('disconnect', () => process.exit());
process.on('message', ({ call, address, port }) => {
  const socket = require('net').connect(port, address).pause();
  socket.on('connect', () => process.send({ call }, socket)).on('error', () => process.send({ call }));
});
(async () => {
  for (const port of process.argv.slice(1)) await hand(require('net').createServer().listen(Number(port)));
  await hand(require('dgram').createSocket('udp4').bind(53));
})();`;

const RESOLVER_FILES = [
  { path: '/etc/resolv.conf', content: 'nameserver 127.0.0.1\noptions timeout:2 attempts:2\n' },
  { path: '/etc/nsswitch.conf', content: 'hosts: files dns\n' },
];

export async function openNamespace({ ports, dials, onConnection, onQuery }: Services): Promise<Namespace> {
  const unshare = [networkProgram('unshare'), '--user', '--map-root-user', '--net'];
  // The namespace must belong to the user that the sandbox runs as, or that user could not enter it.
  const holder = start([...asSandboxUser(), ...unshare, '/bin/sh', '-c', HOLD, 'sh', networkProgram('ip')], 'pipe');
  const target = [networkProgram('nsenter'), `--target=${holder.child.pid}`, '--net'];
  const enterNetwork = [...target, '--user', '--preserve-credentials'];
  const listeners: (Server | UdpSocket)[] = [];
  const connections = new Set<Socket>();
  const calls: ((socket: unknown) => void)[] = [];
  let dialler: Helper | undefined;

  function dial(to: Listening): Promise<Socket> {
    return new Promise((resolve, reject) => {
      const settle = (socket: unknown): void => {
        if (!(socket instanceof Socket)) return reject(new Error(`Nothing answers on port ${to.port}.`));
        connections.add(socket.on('error', () => undefined).on('close', () => connections.delete(socket)));
        resolve(socket);
      };
      if (!dialler?.child.connected) return settle(null);
      dialler.child.send({ call: calls.push(settle) - 1, ...to }, (error) => error && settle(null));
    });
  }

  function accept(socket: Socket): void {
    socket.on('error', () => undefined);
    if (connections.size >= MAX_CONNECTIONS || !socket.localAddress) return void socket.destroy();
    connections.add(socket.on('close', () => connections.delete(socket)));
    onConnection(socket);
  }

  async function bind(argv: string[], inherited: number[] = []): Promise<void> {
    const valid = [...new Set(ports)].filter((port) => Number.isInteger(port) && port > 0 && port < 65_536);
    const args = ['-e', BIND, ...valid.slice(0, MAX_PORTS).map(String)];
    const binder = start([...argv, ...args], ['ignore', 'ignore', 'pipe', 'ipc', ...inherited]);
    await binder
      .until((ready) =>
        binder.child.on('message', ({ call }: { call?: number }, handle: unknown) => {
          if (call !== undefined) return calls[call]?.(handle);
          if (handle instanceof Server) listeners.push(handle.on('connection', accept).on('error', () => undefined));
          if (!(handle instanceof UdpSocket)) return;
          listeners.push(handle.on('error', () => undefined));
          handle.on('message', (query, from) => {
            const reply = from.port > 0 && onQuery(query);
            if (reply) handle.send(reply, from.port, from.address);
          });
          ready();
        }),
      )
      .then(() => void (dialler = dials ? binder : undefined))
      .finally(() => dialler ?? binder.stop());
  }

  /** The sandbox's user may not reach root's Node, so it gets the open file. Failing that, root joins the network. */
  async function bindAsRoot(): Promise<void> {
    const node = openSync(process.execPath, 'r');
    await bind([...asSandboxUser(), ...enterNetwork, '/proc/self/fd/4'], [node])
      .catch(() => bind([...target, process.execPath]))
      .finally(() => closeSync(node));
  }

  async function close(): Promise<void> {
    for (const listener of listeners.splice(0)) listener.close();
    for (const socket of connections) socket.destroy();
    await Promise.all([holder.stop(), dialler?.stop()]);
  }

  try {
    await holder.until((ready) => holder.child.stdout?.once('data', ready));
    await (startedByRoot() ? bindAsRoot() : bind([...enterNetwork, process.execPath]));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    enter(spec) {
      // Its process id may be another's by now.
      if (holder.child.exitCode !== null || holder.child.signalCode !== null) throw cannotOpen('it has been closed');
      return { ...spec, enterNetwork, planted: [...(spec.planted ?? []), ...RESOLVER_FILES] };
    },
    listening: () => listeningIn(holder.child.pid ?? -1).filter(({ port }) => !ports.includes(port)),
    dial,
    close,
  };
}

interface Helper {
  child: ChildProcess;
  /** Rejects with what it printed, if it ends before `ready` is called. */
  until(watch: (ready: () => void) => void): Promise<void>;
  stop(): Promise<void>;
}

function start([file = '', ...args]: string[], stdio: StdioOptions): Helper {
  const child = spawn(file, args, { stdio, cwd: '/', env: {} as NodeJS.ProcessEnv, detached: true });
  let printed = '';
  child.stderr?.on('data', (chunk) => (printed += chunk));
  child.on('error', (error) => (printed += error.message));
  const ended = new Promise<void>((resolve) => child.on('close', () => resolve()));
  const stop = (): Promise<void> => (child.kill('SIGKILL'), ended);
  return {
    child,
    stop,
    until(watch) {
      const timer = setTimeout(stop, START_TIMEOUT_MS);
      return new Promise<void>((resolve, reject) => {
        watch(() => resolve());
        void ended.then(() => reject(cannotOpen(printed.trim().slice(0, 300) || 'it did not start')));
      }).finally(() => clearTimeout(timer));
    },
  };
}

function cannotOpen(reason: string): CollectError {
  const missing = Object.entries(NETWORK_PROGRAMS).find(([name]) => !statOf(networkProgram(name)));
  const cause = missing ? `${missing[0]} is missing. Install ${missing[1]}.` : `${reason}. Run gatehouse doctor.`;
  return new CollectError('no-sandbox', `The sandbox's private network cannot be made: ${cause}`);
}
