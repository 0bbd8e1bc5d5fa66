import { Command } from 'commander';
import { parseHost, portParser } from './address-options';

const DEFAULT_PORT = 3738;

export function decoyCommand(): Command {
  return new Command('decoy')
    .description('serve the harmless decoy servers, to put behind your own gateway')
    .option('--port <n>', 'port to listen on', portParser(DEFAULT_PORT), DEFAULT_PORT)
    .option('--host <address>', 'address to listen on', parseHost, '127.0.0.1')
    .option('--print-tasks', 'print the shipped tasks as YAML instead')
    .action(async ({ printTasks, ...address }: { host: string; port: number; printTasks?: true }) => {
      if (printTasks)
        return void process.stdout.write((await import('@/lib/audit/synthetic/decoy/shipped-tasks')).SHIPPED_TASKS);
      const { checkAddressIsFree, localOrigin } = await import('../launcher/address');
      const { serveDecoys } = await import('@/lib/audit/synthetic/decoy/serve-decoys');
      const { DECOY_KINDS, decoyName } = await import('@/lib/audit/synthetic/decoy/kinds');
      await checkAddressIsFree(address);
      await serveDecoys(address.host, address.port);
      const endpoints = DECOY_KINDS.map((kind) => `  ${localOrigin(address)}/mcp/${decoyName(kind)}\n`);
      process.stdout.write(`The decoys are at:\n${endpoints.join('')}Ctrl-C stops them.\n`);
    });
}
