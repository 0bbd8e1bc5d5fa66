import { createServer, type AddressInfo } from 'node:net';

/** Listens for an instant and returns the port; 0 asks for any free one. Rejects with the system's error. */
export function tryPort(port: number, host: string): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', reject).listen(port, host, () => {
      const address = server.address() as AddressInfo;
      server.close(() => resolve(address.port));
    });
  });
}

export function freePort(): Promise<number> {
  return tryPort(0, '127.0.0.1');
}
