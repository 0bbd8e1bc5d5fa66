import { setMaxListeners } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { literalAddresses } from '@/lib/platform/http/address';
import type { AddressPolicy } from '@/lib/platform/http/guarded-route';
import { explainNetworkError, OutboundError } from '@/lib/platform/http/outbound-error';
import { MEGABYTE } from '../limits';
import type { SandboxSpec } from '../sandbox/spec';
import { AddressBook, bracketed } from './address-book';
import { parseHostPattern, type HostPattern } from './host-pattern';
import { openNamespace } from './namespace';
import { USUAL_PORTS, WEB_PORTS } from './ports';
import { answerQuery } from './resolver';
import { connectUpstream } from './upstream';

/** A network that passes connections on to the allowed hosts and refuses all others. It makes up no answers. */
export interface Gateway {
  connect(spec: SandboxSpec): SandboxSpec;
  /** Destinations that were asked for and are not allowed. */
  refused: Set<string>;
  /** Why allowed ones were not reached, in sentences. */
  problems: Set<string>;
  /** Whether the server has opened a port. */
  hasListener(): boolean;
  close(): Promise<void>;
}

export interface GatewayOptions extends AddressPolicy {
  /** In both directions together. */
  maxBytes?: number;
  /** Told of every lookup and connection that is refused, by the list or by the address guard. */
  onRefused?(destination: string): void;
}

const MAX_NOTES = 20;
const MAX_BYTES = 256 * MEGABYTE;
const HOST_NAME = /^[\w.-]{1,253}$/;
const EXTRA_AUTHORITIES = '/etc/ssl/extra-authorities.pem';

export async function openGateway(hosts: readonly (string | HostPattern)[], options: GatewayOptions): Promise<Gateway> {
  const { maxBytes = MAX_BYTES, onRefused, ...policy } = options;
  const patterns = hosts.map((host) => (typeof host === 'string' ? parseHostPattern(host) : host));
  const book = new AddressBook();
  const [refused, problems] = [new Set<string>(), new Set<string>()];
  const note = (notes: Set<string>, text: string): void => void (notes.size < MAX_NOTES && notes.add(text));
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  let bytes = 0;

  function count(chunk: Buffer): void {
    bytes += chunk.length;
    if (bytes <= maxBytes) return;
    problems.add(`Its network was cut after ${maxBytes / MEGABYTE} MB.`);
    closing.abort();
  }

  function refuse(destination: string): void {
    note(refused, destination);
    onRefused?.(destination);
  }

  async function pass(socket: Socket): Promise<void> {
    const port = socket.localPort ?? 0;
    const addressed = book.describe(socket.localAddress ?? '').host;
    // The sandbox finds localhost in its hosts file, so that name arrives as an address.
    const names = literalAddresses('localhost').includes(addressed) ? [addressed, 'localhost'] : [addressed];
    const host = names.find((name) => patterns.some(({ ports, matches }) => ports.includes(port) && matches(name)));
    const written = bracketed(addressed);
    const destination = WEB_PORTS.includes(port) ? written : `${written}:${port}`;
    if (!host) {
      refuse(destination);
      return void socket.resetAndDestroy();
    }
    try {
      const upstream = addAbortSignal(closing.signal, await connectUpstream(host, port, policy, closing.signal));
      upstream.on('error', () => socket.destroy());
      if (socket.destroyed) return void upstream.destroy();
      socket.on('close', () => upstream.destroy());
      socket.on('data', count).pipe(upstream).on('data', count).pipe(socket);
    } catch (error) {
      if (error instanceof OutboundError && error.fault === 'address-refused') onRefused?.(destination);
      if (!closing.signal.aborted) note(problems, explainNetworkError(error, host).message);
      socket.destroy();
    }
  }

  // Behind a proxy that opens TLS, the server needs the same private authority as Gatehouse.
  const extra = await readFile(process.env.NODE_EXTRA_CA_CERTS ?? '', 'utf8').catch(() => '');
  const content = extra.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)?.join('\n');
  const namespace = await openNamespace({
    ports: [...patterns.flatMap(({ ports }) => ports), ...USUAL_PORTS],
    onConnection: (socket) => void pass(socket),
    onQuery: (query) =>
      answerQuery(query, (name) => {
        if (!HOST_NAME.test(name)) return null;
        if (patterns.some(({ matches }) => matches(name))) return book.addressOf(name);
        refuse(name);
        return null;
      }),
  });

  return {
    refused,
    problems,
    hasListener: () => namespace.listening().length > 0,
    connect(spec) {
      if (!content || hosts.length === 0) return namespace.enter(spec);
      const planted = [...(spec.planted ?? []), { path: EXTRA_AUTHORITIES, content }];
      return namespace.enter({ ...spec, planted, env: { NODE_EXTRA_CA_CERTS: EXTRA_AUTHORITIES, ...spec.env } });
    },
    async close() {
      // What the server sent last may not have been read yet.
      await nextTurn();
      closing.abort();
      await namespace.close();
    },
  };
}
