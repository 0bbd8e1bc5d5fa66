import { transaction } from '@/lib/platform/db';
import { takeTurn } from '@/lib/platform/lock';
import { issueLink } from './links';

/** The link that creates the first admin, or null once there is one. */
export async function createSetupLink(): Promise<string | null> {
  return transaction(async (tx) => {
    await takeTurn(tx, 'people');
    if ((await tx.user.count({ where: { role: 'admin' } })) > 0) return null;
    return (await issueLink(tx, 'setup', null, 'admin')).link;
  });
}
