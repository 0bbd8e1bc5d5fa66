import { Command, Option } from 'commander';
import { DEFAULT_GATEWAY_PORT, DEFAULT_PORT } from '@/lib/platform/config';
import { DEFAULT_DATA_DIR } from '../launcher/data-dir';
import type { StartOptions } from '../launcher/start-portal';
import { parseHost, portParser } from './address-options';

export function startCommand(): Command {
  const port = new Option('--port <n>', 'port to listen on').env('PORT');
  const gatewayPort = new Option(
    '--gateway-port <n>',
    `port of the gateway (default: ${DEFAULT_GATEWAY_PORT} if free)`,
  );
  return new Command('start')
    .description('run the portal, a worker, the gateway and the database')
    .addOption(port.argParser(portParser(DEFAULT_PORT)).default(DEFAULT_PORT))
    .option('--host <address>', 'address to listen on', parseHost, '127.0.0.1')
    .option('--data-dir <dir>', `folder for the database and the key (default: ${DEFAULT_DATA_DIR})`)
    .option('--demo', 'open sample servers with a month of history, in a data folder of their own')
    .addOption(gatewayPort.env('GATEHOUSE_GATEWAY_PORT').argParser(portParser(0)))
    .option('--no-gateway', 'run no gateway')
    .option('--no-worker', 'run no worker, as `gatehouse worker` runs elsewhere')
    .action(async (options: StartOptions) => {
      const { startPortal } = await import('../launcher/start-portal');
      await startPortal(options);
    });
}
