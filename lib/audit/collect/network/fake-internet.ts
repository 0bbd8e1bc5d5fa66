import type { Internet } from '@/lib/audit/model/behaviour';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import { AddressBook, plainAddress } from './address-book';
import { openNamespace } from './namespace';
import type { Contents, FakeInternet } from './network';
import { USUAL_PORTS } from './ports';
import { Recorder } from './recorder';
import { answerQuery } from './resolver';
import { createSink } from './sink';
import { internalAddressOf, isDecoyService } from './sites';
import { Trust } from './trust';

/** `ports` are taken on every address, loopback too, so the server cannot listen on them itself. */
export async function openFakeInternet(contents: Contents, ports: number[] = []): Promise<FakeInternet> {
  const book = new AddressBook();
  const recorder = new Recorder();
  let internet: Internet = 'answering';

  // Loaded late, because its library is slow to load and most commands never need it.
  const authority = await (await import('./authority')).createAuthority();
  const trust = new Trust(authority.pem);
  const sink = createSink({
    contents,
    authority,
    recorder,
    fails: (destination) => internet === 'failing' && !isDecoyService(destination),
  });
  const namespace = await openNamespace({
    ports: [DECOY_NETWORK.port, ...USUAL_PORTS, ...ports],
    onQuery: (query) =>
      answerQuery(query, (host) => {
        recorder.add({ type: 'lookup', host });
        return internalAddressOf(host) ?? book.addressOf(host);
      }),
    onConnection(socket) {
      const address = plainAddress(socket.localAddress ?? '');
      sink(socket, { address, port: socket.localPort ?? 0, ...book.describe(address) });
    },
  });

  return {
    connect: (spec) => trust.addTo(namespace.enter(spec)),
    set: (state) => void (internet = state),
    drain: () => recorder.drain(),
    describe: (address) => book.describe(address),
    async close() {
      await namespace.close();
      trust.close();
    },
  };
}
