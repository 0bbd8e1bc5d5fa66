import { Command, Option } from 'commander';
import type { KeyStatus } from '@/lib/keys/key-status';
import { configuredKey } from '@/lib/platform/config';
import { KEY_FILE, PREVIOUS_KEYS_FILE } from '@/lib/platform/keyring';
import { OPERATOR } from '../operator';
import { withInstallation } from './with-installation';

const dataDirOption = (): Option => new Option('--data-dir <dir>', 'the data folder of the installation');

function describe({ keys, unfinished, otherSources }: KeyStatus): string {
  const lines = keys.map(({ id, state, values }) => {
    const counts = Object.entries(values).map(([table, count]) => `${table} ${count}`);
    return `${id}  ${state.padEnd(8)}  ${counts.join(', ') || 'no values'}`;
  });
  if (keys.some(({ state }) => state === 'missing')) lines.push('Add each missing key to GATEHOUSE_PREVIOUS_KEYS.');
  if (unfinished) lines.push('The rotation is not finished. Run `gatehouse key rotate`.');
  return [...lines, ...otherSources.map((source) => `A running process uses the ${source}.`)].join('\n');
}

async function status({ dataDir, format }: { dataDir?: string; format: string }): Promise<void> {
  const found = await withInstallation(dataDir, async () => (await import('@/lib/keys/key-status')).keyStatus());
  console.log(format === 'json' ? JSON.stringify(found, null, 2) : describe(found));
  if (found.keys.some(({ state }) => state === 'missing')) process.exitCode = 1;
}

async function rotate({ dataDir, skipUnreadable }: { dataDir?: string; skipUnreadable?: boolean }): Promise<void> {
  const { keyId, madeKey, moved, left } = await withInstallation(dataDir, async () =>
    (await import('@/lib/keys/rotate-key')).rotateKey(OPERATOR, { skipUnreadable }),
  );
  console.log(
    `${madeKey ? 'Made the new key' : 'Continued the rotation to key'} ${keyId}. Values encrypted again: ${moved}.`,
  );
  if (left > 0 && !skipUnreadable) {
    console.log(`Values left under a previous key: ${left}. Run this again; if they stay, they are damaged.`);
    console.log('`gatehouse key status` says where they are, and --skip-unreadable finishes without them.');
    process.exitCode = 1;
  } else if (configuredKey()) {
    console.log('You can take the old key out of GATEHOUSE_PREVIOUS_KEYS. Keep a copy for the backups that it made.');
  } else {
    console.log(`Back up the new ${KEY_FILE}. The old key is kept in ${PREVIOUS_KEYS_FILE}, for older backups.`);
  }
}

export function keyCommand(): Command {
  const command = new Command('key').description('rotate the encryption key, or see which keys are in use');
  // Set before the subcommands are made, which inherit it.
  command.exitOverride();
  command
    .command('status')
    .description('count the stored values under each key')
    .addOption(dataDirOption())
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .action(status);
  command
    .command('rotate')
    .description('encrypt every stored value with a new key; safe to interrupt and run again')
    .addOption(dataDirOption())
    .option('--skip-unreadable', 'go on without the values that are damaged or whose key is lost')
    .action(rotate);
  return command;
}
