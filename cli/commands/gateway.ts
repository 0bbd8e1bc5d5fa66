import { Command, Option } from 'commander';
import { DEFAULT_GATEWAY_PORT } from '@/lib/platform/config';
import type { Address } from '../launcher/address';
import { DEFAULT_DATA_DIR } from '../launcher/data-dir';
import { parseHost, portParser } from './address-options';

export function gatewayCommand(): Command {
  const port = new Option('--port <n>', 'port to listen on').env('GATEHOUSE_GATEWAY_PORT');
  return new Command('gateway')
    .description('run one more gateway for the portal that uses DATABASE_URL')
    .addOption(port.argParser(portParser(DEFAULT_GATEWAY_PORT)).default(DEFAULT_GATEWAY_PORT))
    .option('--host <address>', 'address to listen on', parseHost, '127.0.0.1')
    .option('--data-dir <dir>', `folder for its working files (default: ${DEFAULT_DATA_DIR})`)
    .action(async ({ dataDir, ...address }: Address & { dataDir?: string }) => {
      const { startLoneGateway } = await import('../launcher/start-gateway');
      await startLoneGateway(address, dataDir);
    });
}
