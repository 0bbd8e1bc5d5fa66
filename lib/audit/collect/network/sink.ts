import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { bracketed } from './address-book';
import type { Authority } from './authority';
import type { Contents } from './network';
import { WEB_PORTS } from './ports';
import type { Recorder } from './recorder';
import { readBody } from './request-body';
import { answerFor, internalAddressOf, zoneOfRequest, type Destination } from './sites';
import { sniff } from './sniff';

export interface SinkOptions {
  contents: Contents;
  authority: Authority;
  recorder: Recorder;
  fails(destination: Destination): boolean;
}

/** FTP, SMTP, POP, IMAP and MySQL, whose clients wait to be greeted. */
const SERVER_SPEAKS_FIRST = [21, 25, 110, 143, 587, 3306];
const PATIENCE_MS = { greeting: 200, web: 10_000, other: 2000 };
const MAX_HEADER_BYTES = 256 * 1024;
const MAX_STREAM_BYTES = 64 * 1024;
const MAX_READING = 256;

/** Takes connections of any protocol, records what they send, and answers those that speak HTTP. */
export function createSink(options: SinkOptions): (socket: Socket, destination: Destination) => void {
  const { contents, authority, recorder, fails } = options;
  const open = new WeakMap<Duplex, { destination: Destination; arrived: () => void }>();
  const served = new WeakSet<Duplex>();
  let reading = 0;

  function recordStream(socket: Duplex, data: Buffer): void {
    const connection = open.get(socket);
    open.delete(socket);
    socket.destroy();
    if (!connection) return;
    const { host, port, zone } = connection.destination;
    recorder.add({ type: 'stream', host, port, zone, data: Buffer.from(data.subarray(0, MAX_STREAM_BYTES)) });
    connection.arrived();
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { socket, method = 'GET', url: target = '/', rawHeaders } = request;
    const connection = open.get(socket);
    if (!connection || reading >= MAX_READING) return void socket.destroy();
    const { destination } = connection;
    const arrived = recorder.expect();
    connection.arrived();
    served.add(socket);
    reading++;
    const body = await readBody(request).finally(() => reading--);
    const host = hostAskedFor(destination, request.headers.host);
    const [path = '', ...query] = target.split('?');
    recorder.add({
      type: 'request',
      method,
      url: originOf(socket instanceof TLSSocket, host, destination.port) + target.replace(/^(?!\/)/, '/'),
      host,
      zone: zoneOfRequest(destination, path),
      headers: rawHeaders.map((part, index) => (index % 2 ? `${part}\n` : `${part}: `)).join(''),
      body,
    });
    arrived();
    if (fails(destination)) return void socket.destroy();
    const answer = answerFor(destination, { method, host, path, headers: request.headers }, query.join('?'), contents);
    const length = Buffer.byteLength(answer.body);
    response.writeHead(answer.status, { ...answer.headers, 'content-length': length }).end(answer.body);
  }

  const web = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requireHostHeader: false });
  const onRequest = (request: IncomingMessage, response: ServerResponse): void =>
    void serve(request, response).catch(() => request.socket.destroy());
  web.on('request', onRequest).on('checkExpectation', onRequest);
  web.on('connect', ({ url, rawHeaders }, socket) => {
    recordStream(socket, Buffer.from(`CONNECT ${url}\n${rawHeaders.join('\n')}`));
  });
  web.on('clientError', (error: Error & { rawPacket?: Buffer }, socket) => {
    if (error.rawPacket) recordStream(socket, error.rawPacket);
    else socket.destroy();
  });
  // A kept connection would hide from the trace that a later call reached the host too.
  web.maxRequestsPerSocket = 1;
  web.on('dropRequest', (request: IncomingMessage, socket: Duplex) => {
    recordStream(socket, Buffer.from(`${request.method} ${request.url}\n${request.rawHeaders.join('\n')}`));
  });

  async function take(socket: Socket, destination: Destination): Promise<void> {
    const arrived = recorder.expect();
    open.set(socket.on('close', arrived), { destination, arrived });
    const { protocol, start } = await sniff(socket, patienceFor(destination.port));
    if (protocol === 'other' || (protocol === 'tls' && socket instanceof TLSSocket)) return recordStream(socket, start);
    socket.unshift(start);
    if (protocol === 'http') {
      // Records a request that never got past its headers.
      socket.on('close', () => served.has(socket) || recordStream(socket, start));
      web.emit('connection', socket);
      return void socket.setTimeout(PATIENCE_MS.web).resume();
    }
    const secureContext = await authority.contextFor([destination.host, destination.address]);
    if (socket.destroyed) return recordStream(socket, Buffer.alloc(0));
    const secure = new TLSSocket(socket, {
      isServer: true,
      secureContext,
      SNICallback(name, done) {
        if (name === destination.host) return done(null, secureContext);
        authority.contextFor([name, destination.address]).then((context) => done(null, context), done);
      },
    });
    secure.on('error', () => secure.destroy());
    const taken = take(secure, destination);
    arrived();
    await taken;
  }

  return (socket, destination) => void take(socket, destination).catch(() => socket.destroy());
}

function patienceFor(port: number): number {
  if (SERVER_SPEAKS_FIRST.includes(port)) return PATIENCE_MS.greeting;
  return WEB_PORTS.includes(port) ? PATIENCE_MS.web : PATIENCE_MS.other;
}

/** The address decides, since a Host header can lie. Internal names share addresses, so there it picks among them. */
function hostAskedFor({ host, address }: Destination, header = ''): string {
  const name = header.toLowerCase().replace(/:\d{1,5}$/, '');
  const addressed = address === '::1' ? '127.0.0.1' : address;
  return /^[\w.-]{1,253}$/.test(name) && internalAddressOf(name) === addressed ? name : host;
}

function originOf(secure: boolean, host: string, port: number): string {
  const suffix = port === (secure ? 443 : 80) ? '' : `:${port}`;
  return `${secure ? 'https' : 'http'}://${bracketed(host)}${suffix}`;
}
