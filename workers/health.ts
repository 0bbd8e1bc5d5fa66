import { createServer } from 'node:http';

/**
 * Answers from the worker's own event loop, so a probe fails while the worker is down or stuck. It does not ask the
 * database or the queue: restarting a worker would not mend them, and would drop the audits in hand.
 */
export function serveHealth(host: string, port: number): void {
  createServer((request, response) => {
    const isKnown = request.url === '/health';
    response.writeHead(isKnown ? 200 : 404, { 'content-type': 'text/plain' }).end(isKnown ? 'ok' : 'Ask for /health.');
  }).listen(port, host);
}
