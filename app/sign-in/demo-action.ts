'use server';

import { signInWithPassword } from '@/app/session-actions';
import type { Role } from '@/lib/access/permissions';
import { DEMO_ACCOUNTS, DEMO_PASSWORD } from '@/lib/demo/accounts';
import { isDemo } from '@/lib/demo/marker';

/** An ordinary sign-in with the demo's password. Returns why it was refused, or null. */
export async function signInAsSample(role: Role): Promise<string | null> {
  const account = DEMO_ACCOUNTS.find((one) => one.role === role);
  if (!account || !(await isDemo())) return 'Only the demo has sample accounts.';
  const refusal = await signInWithPassword(account.email, DEMO_PASSWORD);
  return (
    refusal &&
    `${account.email} was disabled or given another password during this demo. Sign in with that password, or start the demo afresh.`
  );
}
