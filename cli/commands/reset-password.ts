import { Command } from 'commander';
import { OPERATOR } from '../operator';

export function resetPasswordCommand(): Command {
  return new Command('reset-password')
    .description('print a link that sets a new password, for when no admin can sign in')
    .argument('<email>', 'whose password to void')
    .option('--data-dir <dir>', 'the data folder of the installation')
    .action(async (email: string, options: { dataDir?: string }) => {
      (await import('../launcher/installation')).requireDatabase(options.dataDir);
      const { withDatabase } = await import('../launcher/with-database');
      const { link } = await withDatabase(options.dataDir, async () => {
        const { lastPortalAddress } = await import('@/lib/settings/portal-address');
        process.env.GATEHOUSE_URL ||= (await lastPortalAddress()) ?? '';
        return (await import('@/lib/access/invitations')).resetPasswordAsOperator(OPERATOR, email);
      });
      console.error(
        'The password, sessions and API tokens are void. This link sets a new password, once, within a day:',
      );
      console.log(link);
    });
}
