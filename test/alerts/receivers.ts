import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';

export interface Received {
  path: string;
  headers: Record<string, string>;
  raw: string;
  body: any;
}

/** Takes JSON on loopback until the test ends. `taken` holds only what it answered with a 2xx. */
export async function startReceiver() {
  const receiver = {
    url: '',
    answer: 202 as number | 'drop' | 'hang',
    headers: {} as Record<string, string>,
    reply: 'ok',
    /** A larger body gets a 413. */
    maxBytes: Infinity,
    seen: [] as Received[],
    taken: [] as Received[],
    dropConnections: () => server.closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const received = {
      path: request.url!,
      headers: request.headers as Received['headers'],
      raw,
      body: JSON.parse(raw),
    };
    receiver.seen.push(received);
    if (receiver.answer === 'hang') return;
    if (receiver.answer === 'drop') return void request.socket.destroy();
    if (raw.length > receiver.maxBytes) return void response.writeHead(413).end();
    if (receiver.answer < 300) receiver.taken.push(received);
    response.writeHead(receiver.answer, receiver.headers).end(receiver.reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receiver.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => void server.close().closeAllConnections());
  return receiver;
}

/** A mail server on loopback that wants this password and offers no TLS. */
export async function startMailbox(password: string) {
  const mails: { to: string[]; raw: string }[] = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: (auth, _session, done) =>
      auth.password === password ? done(null, { user: auth.username }) : done(new Error(`Not ${auth.password}`)),
    onData: (stream, { envelope }, done) =>
      void text(stream).then((raw) => {
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), raw: raw.replaceAll('=\r\n', '') });
        done();
      }),
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const { port } = server.server.address() as AddressInfo;
  const from = 'gatehouse@example.test';
  return {
    mails,
    settings: { kind: 'email', host: 'localhost', port, security: 'none', username: 'me', password, from },
  };
}
