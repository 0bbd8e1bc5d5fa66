import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_PORT, portSchema } from '@/lib/platform/config';
import type { StartOptions } from '../launcher/start-portal';

function parsePort(text: string): number {
  const port = portSchema.safeParse(text.trim() || String(DEFAULT_PORT));
  if (!port.success) throw new InvalidArgumentError('A port is a number from 1 to 65535.');
  return port.data;
}

function parseHost(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1');
  // To Node an empty address means every interface.
  if (!/^[\w.:-]+$/.test(host)) throw new InvalidArgumentError('Give an address, such as 127.0.0.1 or 0.0.0.0.');
  return host;
}

export function startCommand(): Command {
  return new Command('start')
    .description('run the portal, a worker and the database')
    .addOption(new Option('--port <n>', 'port to listen on').env('PORT').argParser(parsePort).default(DEFAULT_PORT))
    .option('--host <address>', 'address to listen on', parseHost, '127.0.0.1')
    .option('--data-dir <dir>', 'folder for the database and the key (default: .gatehouse in the checkout)')
    .action(async (options: StartOptions) => {
      const { startPortal } = await import('../launcher/start-portal');
      await startPortal(options);
    });
}
