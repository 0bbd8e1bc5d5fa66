import { Command } from 'commander';
import { OPERATOR } from '../operator';
import { withInstallation } from './with-installation';

async function resetPassword(email: string): Promise<{ link: string }> {
  const { lastPortalAddress } = await import('@/lib/settings/portal-address');
  process.env.GATEHOUSE_URL ||= (await lastPortalAddress()) ?? '';
  return (await import('@/lib/access/invitations')).resetPasswordAsOperator(OPERATOR, email);
}

export function resetPasswordCommand(): Command {
  return new Command('reset-password')
    .description('print a link that sets a new password, for when no admin can sign in')
    .argument('<email>', 'whose password to void')
    .option('--data-dir <dir>', 'the data folder of the installation')
    .action(async (email: string, options: { dataDir?: string }) => {
      const { link } = await withInstallation(options.dataDir, () => resetPassword(email), { needsKey: false });
      console.error(
        'The password, sessions and API tokens are void. This link sets a new password, once, within a day:',
      );
      console.log(link);
    });
}
